#include "ledger/payments/payments.h"

void payments_deposit(struct action action, const struct deposit *deposit)
{
    ACTION_SEND(action, "receive_deposit($2, $3, $4, $5)", deposit->reference,
                deposit->named_player, PG_INT(deposit->player_id), PG_INT(deposit->amount));
}

void payments_chargeback(struct action action, const struct chargeback *chargeback)
{
    ACTION_SEND(action, "receive_chargeback($2, $3, $4, $5)", chargeback->reference,
                chargeback->deposit_reference, PG_INT(chargeback->amount),
                PG_BOOL(chargeback->reversed));
}

void payments_outcome(struct action action, const struct order_outcome *outcome)
{
    ACTION_SEND(action, "receive_outcome($2, $3, $4, $5)", PG_INT(outcome->withdrawal_id),
                PG_BOOL(outcome->paid), PG_INT(outcome->amount), outcome->reference);
}

void payments_withdraw(struct action action, int64_t player_id, int64_t amount,
                       struct review review)
{
    ACTION_SEND(action, "request_withdrawal($2, $3, $4, $5)", PG_INT(player_id), PG_INT(amount),
                PG_INT(review.large), PG_INT(review.recent_days));
}

void payments_withdrawals(struct pg_call call, int64_t player_id, int64_t before, int most)
{
    PG_SEND(call,
            "select withdrawal_json(w), await_standby() from withdrawals w "
            "where player_id = $1 and id < $2 order by id desc limit $3",
            PG_INT(player_id), PG_INT(before), PG_INT(most));
}

void payments_claim_orders(struct pg_call call, int most, struct order_timing timing)
{
    PG_SEND(call, "select * from claim_orders($1, $2, $3)", PG_INT(most), PG_INT(timing.timeout_ms),
            PG_INT(timing.retry_ms));
}

struct order payments_read_order(const PGresult *rows, int row)
{
    return (struct order){pg_int(rows, row, 0), pg_text(rows, row, 1)};
}

void payments_report_order(struct pg_call call, int64_t withdrawal_id, const char *error,
                           struct order_timing timing)
{
    PG_SEND(call, "select report_order($1, $2, $3)", PG_INT(withdrawal_id), error,
            PG_INT(timing.retry_ms));
}
