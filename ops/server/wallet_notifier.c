#include "ops/server/wallet_notifier.h"

#include <inttypes.h>

#include "ledger/pg/call.h"

enum {
    BATCH_MS = 200
};

/* If it failed, the next ending's or screening's notification makes up for it. */
static void on_sent(void *context, const struct pg_reply *reply)
{
    (void)context;
    (void)reply;
}

static void send_batch(uv_timer_t *timer)
{
    struct wallet_notifier *notifier = timer->data;
    PG_SEND(((struct pg_call){notifier->pool, on_sent, NULL, PG_NODE}),
            "select notify_wallet_changed(string_to_array($1, ',')::bigint[])",
            notifier->player_ids.data);
    buffer_release(&notifier->player_ids);
}

void wallet_notifier_start(struct wallet_notifier *notifier, uv_loop_t *loop, struct pg_pool *pool)
{
    *notifier = (struct wallet_notifier){.pool = pool};
    uv_timer_init(loop, &notifier->timer);
    notifier->timer.data = notifier;
}

void wallet_notifier_add(struct wallet_notifier *notifier, const struct match *match,
                         const struct event *event)
{
    if (match->roster.terms.stake == 0 || uv_is_closing((uv_handle_t *)&notifier->timer) ||
        (event->kind != EVENT_STARTED && event->kind != EVENT_ENDED)) {
        return;
    }
    struct buffer *text = &notifier->player_ids;
    if (text->bytes == 0) {
        uv_timer_start(&notifier->timer, send_batch, BATCH_MS, 0);
    }
    int64_t ids[SEATS_MAX];
    roster_player_ids(&match->roster, ids);
    for (int seat = 0; seat < match->roster.count; seat++) {
        buffer_printf(text, "%s%" PRId64, text->bytes > 0 ? "," : "", ids[seat]);
    }
}

void wallet_notifier_close(struct wallet_notifier *notifier)
{
    buffer_release(&notifier->player_ids);
    uv_close((uv_handle_t *)&notifier->timer, NULL);
}
