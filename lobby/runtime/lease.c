#include "lobby/runtime/lease.h"

#include "engine/base/instant.h"
#include "lobby/runtime/state.h"

/* Chosen here, so that registering is safe to repeat. Small enough for any JSON reader. */
static int64_t draw_node_id(const struct runtime *runtime)
{
    return (int64_t)(runtime_random(runtime) >> 12) + 1;
}

void lease_init(struct runtime *runtime)
{
    runtime->lease = (struct lease){
        .node = draw_node_id(runtime),
        .adopting = runtime->lease.adopting,
        .next_renewal_ms = LONG_AGO_MS,
        .renewed_ms = LONG_AGO_MS,
        .unanswered_ms = NEVER_MS,
        .contact_ms = NEVER_MS,
    };
}

bool lease_is_held(const struct runtime *runtime)
{
    return runtime_now_ms(runtime) < runtime->lease.renewed_ms + runtime->options.lease_ms;
}

void lease_hurry(struct runtime *runtime, int64_t after_ms)
{
    struct lease *lease = &runtime->lease;
    bool failing = !lease->renewing && lease->unanswered_ms != NEVER_MS;
    if (lease->sent_ms <= after_ms && !failing) {
        lease->next_renewal_ms = min_ms(lease->next_renewal_ms, after_ms + 1);
    }
}

static void adopt(struct runtime *runtime, struct overdue_node overdue);

static void on_adopted(void *context, bool ok, const struct owned_match *held, size_t count)
{
    struct runtime *runtime = context;
    runtime->lease.adopting = false;
    if (!ok) {
        /* They may be ours all the same. */
        runtime_resync(runtime);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        table_hint(runtime, held[i].match_id, held[i].version);
    }
    if (count > 0) {
        runtime_report(runtime, (struct report){.kind = REPORT_ADOPTED, .value = (int64_t)count});
    }
    if (count == STORE_ADOPT_MAX) {
        adopt(runtime, (struct overdue_node){0});
    }
}

static void adopt(struct runtime *runtime, struct overdue_node overdue)
{
    /* Renewals can succeed while moves do not, and then a match is better off elsewhere. */
    if (!runtime->lease.adopting && runtime->handover.stage == HANDOVER_NONE &&
        !runtime->watch.database_away) {
        runtime->lease.adopting = true;
        runtime->options.store->adopt(runtime->options.store, runtime->lease.node, overdue,
                                      on_adopted, runtime);
    }
}

/* A neighbour took us for dead. Its word stands: give everything up, and start as a new node. */
static void start_over(struct runtime *runtime)
{
    runtime_report(runtime, (struct report){.kind = REPORT_RETIRED,
                                            .value = (int64_t)runtime_match_count(runtime)});
    lease_init(runtime);
    table_evict_all(runtime);
}

static void note_renewal(struct runtime *runtime, int64_t now_ms)
{
    struct lease *lease = &runtime->lease;
    if (lease->renewed_ms == LONG_AGO_MS) {
        runtime_report(runtime, (struct report){.kind = REPORT_REGISTERED, .value = lease->node});
    }
    bool unbroken = now_ms - lease->renewed_ms <= runtime->options.lease_ms / 2;
    lease->contact_ms = unbroken ? min_ms(lease->contact_ms, now_ms) : now_ms;
    lease->renewed_ms = lease->sent_ms;
    lease->unanswered_ms = NEVER_MS;
}

static void on_renewed(void *context, bool ok, const struct lease_reply *reply)
{
    struct runtime *runtime = context;
    struct lease *lease = &runtime->lease;
    int64_t now_ms = runtime_now_ms(runtime);
    lease->renewing = false;
    if (handover_has_let_go(runtime)) {
        return;
    }
    if (!ok) {
        lease->contact_ms = NEVER_MS;
        lease->next_renewal_ms = now_ms + LEASE_RETRY_MS;
        return;
    }
    if (!reply->held) {
        start_over(runtime);
        return;
    }
    note_renewal(runtime, now_ms);
    orders_take(runtime, reply, lease->sent_ms);

    /* An outage runs every lease out. Only after a whole period in which we could renew do we
     * know that a neighbour could have, too. */
    bool may_retire = now_ms - lease->contact_ms >= runtime->options.lease_ms;
    if (may_retire && reply->overdue.node != 0) {
        adopt(runtime, reply->overdue);
    } else if (reply->orphans) {
        adopt(runtime, (struct overdue_node){0});
    }
}

void lease_step(struct runtime *runtime)
{
    struct lease *lease = &runtime->lease;
    int64_t now_ms = runtime_now_ms(runtime);
    if (now_ms < lease_next_wake_ms(runtime)) {
        return;
    }
    lease->renewing = true;
    lease->sent_ms = now_ms;
    lease->unanswered_ms = min_ms(lease->unanswered_ms, now_ms);
    lease->next_renewal_ms = now_ms + min_ms(LEASE_RENEW_EVERY_MS, runtime->options.lease_ms / 5);

    struct lease_request request = {lease->node, runtime->options.socket_url,
                                    runtime->options.lease_ms};
    runtime->options.store->renew(runtime->options.store, &request, on_renewed, runtime);
}

int64_t lease_next_wake_ms(const struct runtime *runtime)
{
    bool idle = runtime->lease.renewing || handover_has_let_go(runtime);
    return idle ? NEVER_MS : runtime->lease.next_renewal_ms;
}
