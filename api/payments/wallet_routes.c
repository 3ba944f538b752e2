/* A player's wallet and withdrawals. */
#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/payments/payments.h"
#include "api/rest/pagination.h"
#include "ledger/books/lookup.h"

static void on_wallet(struct rest_request *request, const PGresult *rows)
{
    const struct payment_deps *deps = request->deps;
    struct wallet wallet = wallet_read(rows);
    request_reply(request, 200,
                  json_pack("{s:s, s:I, s:I, s:I}", "currency", deps->currency, "available",
                            (json_int_t)wallet.available, "in_play", (json_int_t)wallet.in_play,
                            "owed", (json_int_t)wallet.owed));
}

static void get_wallet(struct rest_request *request)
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

static void get_statement(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_TRANSACTION, &page)) {
        wallet_statement(request_read(request, on_statement), request->caller.player.id,
                         page.before, page.size + 1);
    }
}

static void post_withdrawal(struct rest_request *request)
{
    const struct payment_deps *deps = request->deps;
    struct problem problem;
    int64_t amount = 0;
    if (input_payment(request->body, "amount", &amount, &problem)) {
        ACTION_SEND(request_act(request), "request_withdrawal($2, $3, $4, $5, $6)",
                    PG_INT(request->caller.player.id), PG_INT(amount), PG_INT(deps->review.large),
                    PG_INT(deps->review.recent_days), deps->ages);
    } else {
        request_fail(request, problem);
    }
}

static void get_withdrawals(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_WITHDRAWAL, &page)) {
        PG_SEND(pagination_show(request),
                "select withdrawal_json(w), await_standby() from withdrawals w "
                "where player_id = $1 and id < $2 order by id desc limit $3",
                PG_INT(request->caller.player.id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_deposits(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_DEPOSIT, &page)) {
        PG_SEND(pagination_show(request),
                "select d, await_standby() from player_deposits($1, $2, $3) d",
                PG_INT(request->caller.player.id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void post_restitution_seen(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "mark_restitution_seen($2, $3)",
                PG_INT(request->caller.player.id), PG_INT(request->path_id));
}

const struct route WALLET_ROUTES[] = {
    {"GET", "/v1/wallet", ACCESS_PLAYER, get_wallet},
    {"GET", "/v1/wallet/statement", ACCESS_PLAYER, get_statement},
    {"GET", "/v1/deposits", ACCESS_PLAYER, get_deposits},
    {"GET", "/v1/withdrawals", ACCESS_PLAYER, get_withdrawals},
    {"POST", "/v1/withdrawals", ACCESS_PLAYER, post_withdrawal},
    {"POST", "/v1/me/restitutions/{notice_id}/seen", ACCESS_PLAYER, post_restitution_seen},
    {0},
};
