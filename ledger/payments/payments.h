/* Money in and out. The provider's events are safe to repeat and may come in any order; like an
 * action, each gives its own JSON or a refusal. Lists give a row of JSON for each item. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"

struct deposit {
    const char *reference;
    const char *named_player; /* as the provider gave it */
    int64_t player_id;        /* 0 if that is no id of ours */
    int64_t amount;
};

struct chargeback {
    const char *reference;
    const char *deposit_reference;
    int64_t amount;
    bool reversed;
};

struct order_outcome {
    int64_t withdrawal_id;
    bool paid;
    int64_t amount;
    const char *reference; /* or NULL */
};

void payments_deposit(struct action action, const struct deposit *deposit);
void payments_chargeback(struct action action, const struct chargeback *chargeback);
void payments_outcome(struct action action, const struct order_outcome *outcome);

/* What makes a withdrawal wait for approval. */
struct review {
    int64_t large;
    int64_t recent_days;
};

void payments_withdraw(struct action action, int64_t player_id, int64_t amount,
                       struct review review);
void payments_withdrawals(struct pg_call call, int64_t player_id, int64_t before, int most);

/* An order in the outbox. Its text points into the rows. */
struct order {
    int64_t withdrawal_id;
    const char *body;
};

struct order_timing {
    int64_t timeout_ms; /* of one try */
    int64_t retry_ms;   /* the first wait between two; each is twice the last */
};

/* Takes up to `most` orders that are due. Each falls due again unless it is reported as taken. */
void payments_claim_orders(struct pg_call call, int most, struct order_timing timing);
struct order payments_read_order(const PGresult *rows, int row);

/* `error` is NULL if the provider took the order. */
void payments_report_order(struct pg_call call, int64_t withdrawal_id, const char *error,
                           struct order_timing timing);
