/* A sandbox's stand-in for the payment provider: it pays a started deposit by making the event that
 * a provider would send. */
#include "api/payments/payments.h"

static void on_deposit(struct rest_request *request, const PGresult *rows)
{
    const struct payment_deps *deps = request->deps;
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_DEPOSIT));
        return;
    }
    json_decref(request->body);
    request->body =
        json_pack("{s:s, s:{s:s, s:o, s:I, s:s}}", "type", "deposit.succeeded", "data", "reference",
                  pg_text(rows, 0, 0), "player_id", id_json(ID_PLAYER, request->caller.player.id),
                  "amount", (json_int_t)pg_int(rows, 0, 1), "currency", deps->currency);
    provider_event_take(request);
}

/* One that has been paid gives a repeat of its event. */
static void post_payment(struct rest_request *request)
{
    PG_SEND(request_read(request, on_deposit),
            "select deposit_public_id(id), amount from started_deposits "
            "where id = $1 and player_id + 0 = $2 union all "
            "select reference, amount from deposits where id = $1 and player_id + 0 = $2",
            PG_INT(request->path_id), PG_INT(request->caller.player.id));
}

const struct route SANDBOX_CASHIER_ROUTES[] = {
    {"POST", "/v1/sandbox/deposits/{deposit_id}/pay", ACCESS_SANDBOX | ACCESS_PLAYER, post_payment},
    {0},
};
