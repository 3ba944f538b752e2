/* Delivers the outbox's orders to the payment provider, as signed webhooks.
 *
 * Claiming an order books its next try before anything is sent, so a crash at any point leads to
 * another delivery with the same webhook-id, and never to none. The provider pays each id once. */
#pragma once

#include <stdbool.h>

#include <uv.h>

enum {
    /* At most this many are under way, from one node. */
    PAYOUT_SENDER_ORDERS_MAX = 32
};

struct api;
struct http_client;

struct payout_sender {
    struct http_client *client;
    int under_way;
    bool claiming;
    bool closed;
    bool more; /* the last claim was full */
};

void payout_sender_init(struct api *api, uv_loop_t *loop);

/* Looks for orders that are due. */
void payout_sender_tick(struct api *api);

void payout_sender_close(struct api *api);
void payout_sender_free(struct api *api);
