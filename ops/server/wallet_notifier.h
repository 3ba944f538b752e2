/* Tells players' sockets on every node that a stake or a payout has changed their wallet. NOTIFY
 * makes commits wait for each other, so it is sent apart from the match's commit, and in batches.
 */
#pragma once

#include <uv.h>

#include "api/net/buffer.h"
#include "ledger/pg/pool.h"
#include "lobby/match/match.h"

struct wallet_notifier {
    struct pg_pool *pool;
    uv_timer_t timer;
    struct buffer player_ids; /* since the last batch, with commas between */
};

void wallet_notifier_start(struct wallet_notifier *notifier, uv_loop_t *loop, struct pg_pool *pool);

/* Takes every committed event. */
void wallet_notifier_add(struct wallet_notifier *notifier, const struct match *match,
                         const struct event *event);

void wallet_notifier_close(struct wallet_notifier *notifier);
