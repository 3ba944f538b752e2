#include "api/json/ids.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "ledger/books/wallet.h"

static void on_wallet(struct rest_request *request, const PGresult *rows)
{
    struct wallet wallet = wallet_read(rows);
    request_reply(request, 200,
                  json_pack("{s:s, s:I, s:I, s:I}", "currency", API(request)->options.currency,
                            "available", (json_int_t)wallet.available, "in_play",
                            (json_int_t)wallet.in_play, "owed", (json_int_t)wallet.owed));
}

void get_wallet(struct rest_request *request)
{
    wallet_find(request_read(request, on_wallet), request->caller.player.id);
}

static void on_statement(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct wallet_line line = wallet_read_statement(rows, row);
        json_array_append_new(items,
                              json_pack("{s:o, s:s, s:o, s:I, s:I, s:s}", "id",
                                        id_json(ID_TRANSACTION, line.transaction_id), "kind",
                                        line.kind, "match_id", id_json(ID_MATCH, line.pot_id),
                                        "amount", (json_int_t)line.change, "balance",
                                        (json_int_t)line.balance, "posted_at", line.posted_at));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

void get_statement(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_TRANSACTION, &page)) {
        wallet_statement(request_read(request, on_statement), request->caller.player.id,
                         page.before, page.size + 1);
    }
}
