/* Delivers the outbox's payouts to the payment provider, as signed webhooks.
 *
 * Claiming a payout books its next try before anything is sent, so a crash at any point leads to
 * another delivery with the same webhook-id, and never to none. The provider pays each id once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/auth/webhook.h"
#include "ledger/pg/call.h"
#include "lobby/runtime/runtime.h"

struct payout_timing {
    int64_t timeout_ms; /* of one try */
    int64_t retry_ms;   /* the first wait between two; each is about twice the last */
};

/* Fill in the first group, which is borrowed, and zero the rest. */
struct payout_sender {
    const char *url; /* NULL leaves payouts in the outbox */
    const struct webhook_secret *secret;
    bool pays_itself; /* in a sandbox without a provider, where each is at once reported paid */
    struct payout_timing timing;
    const char *ages; /* from payment_ages_json, to judge holds by */
    struct pg_pool *writes;
    const struct runtime *runtime; /* nothing is claimed unless it is ready */
    void (*on_failure)(void *context, int64_t withdrawal_id, const char *message);
    void *context;

    struct http_client *client;
    int under_way;
    bool claiming;
    bool closed;
    bool more; /* the last claim was full */
};

void payout_sender_init(struct payout_sender *sender, uv_loop_t *loop);

/* Looks for payouts that are due. */
void payout_sender_tick(struct payout_sender *sender);

void payout_sender_close(struct payout_sender *sender);
void payout_sender_free(struct payout_sender *sender);
