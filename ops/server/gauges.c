#include "ops/server/gauges.h"

#include <assert.h>

#include "ledger/pg/call.h"

/* In the order of the columns of read_gauges(). */
static const struct {
    const char *name;
    const char *help;
} GAUGES[] = {
    {"barricade_cluster_nodes", "Nodes that hold a lease."},
    {"barricade_cluster_ownerless_matches", "Lobbies and matches that wait to be adopted."},
    {"barricade_cluster_unsettled_matches", "Matches whose stakes are in escrow."},
    {"barricade_cluster_oldest_unsettled_match_age_seconds",
     "Time since the oldest of those matches started."},
    {"barricade_cluster_longest_match_silence_seconds",
     "The longest that one of those matches has gone without an event."},
    {"barricade_cluster_escrow_minor_units", "Money held in escrow."},
    {"barricade_cluster_fees_minor_units", "The balance of revenue:fees."},
    {"barricade_cluster_staking_paused", "1 while an operator has stopped staking."},
    {"barricade_cluster_unsealed_entries", "Transactions and matches that wait to be sealed."},
    {"barricade_cluster_oldest_unsealed_age_seconds", "The longest that one of them has waited."},
    {"barricade_cluster_outbox_orders", "Orders that the payment provider has not yet taken."},
    {"barricade_cluster_oldest_order_age_seconds", "The longest that one of them has waited."},
    {"barricade_cluster_last_audit_timestamp_seconds", "When the last audit ended, or 0."},
    {"barricade_cluster_last_audit_findings", "What the last audit found."},
    {"barricade_cluster_waiting_tickets", "Players who wait for an opponent."},
    {"barricade_cluster_job_delay_seconds", "The longest that a background job is overdue."},
};

static_assert(sizeof GAUGES / sizeof GAUGES[0] == GAUGE_COUNT, "one name for each column");

static void on_read(void *context, const struct pg_reply *reply)
{
    struct gauges *gauges = context;
    gauges->reading = false;
    gauges->fresh = reply->status == PG_OK;
    for (int i = 0; i < GAUGE_COUNT; i++) {
        gauges->known[i] = gauges->fresh && pg_text(reply->rows, 0, i) != NULL;
        gauges->values[i] = gauges->known[i] ? pg_int(reply->rows, 0, i) : 0;
    }
}

static void on_timer(uv_timer_t *timer)
{
    struct gauges *gauges = timer->data;
    if (!gauges->reading) {
        gauges->reading = true;
        gauges->asked_ms = uv_now(timer->loop);
        pg_pool_query(gauges->pool, "select * from read_gauges()", NULL, 0, on_read, gauges);
    }
}

void gauges_start(struct gauges *gauges, uv_loop_t *loop, struct pg_pool *pool)
{
    *gauges = (struct gauges){.pool = pool};
    uv_timer_init(loop, &gauges->timer);
    gauges->timer.data = gauges;
    uv_timer_start(&gauges->timer, on_timer, 0, GAUGES_EVERY_MS);
}

void gauges_close(struct gauges *gauges)
{
    uv_close((uv_handle_t *)&gauges->timer, NULL);
}

void gauges_expose(struct gauges *gauges, struct prometheus *out)
{
    expose_gauge(out, "barricade_gauges_fresh",
                 "1 if this node's last read of the barricade_cluster_ gauges succeeded.");
    expose_value(out, NULL, gauges->fresh);
    for (int i = 0; i < GAUGE_COUNT; i++) {
        if (gauges->known[i]) {
            expose_gauge(out, GAUGES[i].name, GAUGES[i].help);
            expose_value(out, NULL, gauges->values[i]);
        }
    }
    if (uv_now(gauges->timer.loop) >= gauges->asked_ms + GAUGES_APART_MS) {
        uv_timer_start(&gauges->timer, on_timer, 0, GAUGES_EVERY_MS);
    }
}
