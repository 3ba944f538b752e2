#include "api/json/ids.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "ledger/books/wallet.h"

static void on_wallet(struct exchange *exchange, const PGresult *rows)
{
    struct wallet wallet = wallet_read(rows);
    exchange_reply(exchange, 200,
                   json_pack("{s:s, s:I, s:I, s:I}", "currency", exchange->api->options.currency,
                             "available", (json_int_t)wallet.available, "in_play",
                             (json_int_t)wallet.in_play, "owed", (json_int_t)wallet.owed));
}

void get_wallet(struct exchange *exchange)
{
    wallet_look_up(exchange_read(exchange, on_wallet), exchange->caller.player.id);
}

static void on_statement(struct exchange *exchange, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct statement_line line = wallet_read_statement(rows, row);
        json_array_append_new(items,
                              json_pack("{s:o, s:s, s:o, s:I, s:I, s:s}", "id",
                                        id_json(ID_TRANSACTION, line.transaction_id), "kind",
                                        line.kind, "match_id", id_json(ID_MATCH, line.pot_id),
                                        "amount", (json_int_t)line.change, "balance",
                                        (json_int_t)line.balance, "posted_at", line.posted_at));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

void get_statement(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_TRANSACTION, &page)) {
        wallet_statement(exchange_read(exchange, on_statement), exchange->caller.player.id,
                         page.before, page.size + 1);
    }
}
