#include "lobby/host/lease.h"

#include "engine/base/instant.h"
#include "lobby/host/state.h"

/* Chosen here, so that registering is safe to repeat. Small enough for any JSON reader. */
static int64_t draw_node_id(const struct host *host)
{
    return (int64_t)(host_random(host) >> 12) + 1;
}

void lease_init(struct host *host)
{
    host->lease = (struct lease){
        .node = draw_node_id(host),
        .adopting = host->lease.adopting,
        .next_renewal_ms = LONG_AGO_MS,
        .renewed_ms = LONG_AGO_MS,
        .unanswered_ms = NEVER_MS,
        .contact_ms = NEVER_MS,
    };
}

bool lease_is_held(const struct host *host)
{
    return host_now_ms(host) < host->lease.renewed_ms + host->options.lease_ms;
}

void lease_hurry(struct host *host, int64_t after_ms)
{
    struct lease *lease = &host->lease;
    bool failing = !lease->renewing && lease->unanswered_ms != NEVER_MS;
    if (lease->sent_ms <= after_ms && !failing) {
        lease->next_renewal_ms = min_ms(lease->next_renewal_ms, after_ms + 1);
    }
}

static void adopt(struct host *host, struct overdue overdue);

static void on_adopted(void *context, bool ok, const struct holding *held, size_t count)
{
    struct host *host = context;
    host->lease.adopting = false;
    if (!ok) {
        /* They may be ours all the same. */
        host_resurvey(host);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        table_hint(host, held[i].match_id, held[i].version);
    }
    if (count > 0) {
        host_report(host, (struct report){.kind = REPORT_ADOPTED, .value = (int64_t)count});
    }
    if (count == STORE_ADOPT_MAX) {
        adopt(host, (struct overdue){0});
    }
}

static void adopt(struct host *host, struct overdue overdue)
{
    /* Renewals can succeed while moves do not, and then a match is better off elsewhere. */
    if (!host->lease.adopting && host->handover.stage == HANDOVER_NONE &&
        !host->watch.database_away) {
        host->lease.adopting = true;
        host->options.store->adopt(host->options.store, host->lease.node, overdue, on_adopted,
                                   host);
    }
}

/* A neighbour took us for dead. Its word stands: give everything up, and start as a new node. */
static void start_over(struct host *host)
{
    host_report(host,
                (struct report){.kind = REPORT_RETIRED, .value = (int64_t)host_table_count(host)});
    lease_init(host);
    table_evict_all(host);
}

static void note_renewal(struct host *host, int64_t now_ms)
{
    struct lease *lease = &host->lease;
    if (lease->renewed_ms == LONG_AGO_MS) {
        host_report(host, (struct report){.kind = REPORT_REGISTERED, .value = lease->node});
    }
    bool unbroken = now_ms - lease->renewed_ms <= host->options.lease_ms / 2;
    lease->contact_ms = unbroken ? min_ms(lease->contact_ms, now_ms) : now_ms;
    lease->renewed_ms = lease->sent_ms;
    lease->unanswered_ms = NEVER_MS;
}

static void on_renewed(void *context, bool ok, const struct lease_reply *reply)
{
    struct host *host = context;
    struct lease *lease = &host->lease;
    int64_t now_ms = host_now_ms(host);
    lease->renewing = false;
    if (handover_has_let_go(host)) {
        return;
    }
    if (!ok) {
        lease->contact_ms = NEVER_MS;
        lease->next_renewal_ms = now_ms + LEASE_RETRY_MS;
        return;
    }
    if (!reply->held) {
        start_over(host);
        return;
    }
    note_renewal(host, now_ms);
    orders_take(host, reply, lease->sent_ms);

    /* An outage runs every lease out. Only after a whole period in which we could renew do we
     * know that a neighbour could have, too. */
    bool may_retire = now_ms - lease->contact_ms >= host->options.lease_ms;
    if (may_retire && reply->overdue.node != 0) {
        adopt(host, reply->overdue);
    } else if (reply->orphans) {
        adopt(host, (struct overdue){0});
    }
}

void lease_step(struct host *host)
{
    struct lease *lease = &host->lease;
    int64_t now_ms = host_now_ms(host);
    if (now_ms < lease_next_wake_ms(host)) {
        return;
    }
    lease->renewing = true;
    lease->sent_ms = now_ms;
    lease->unanswered_ms = min_ms(lease->unanswered_ms, now_ms);
    lease->next_renewal_ms = now_ms + min_ms(LEASE_RENEW_EVERY_MS, host->options.lease_ms / 5);

    struct lease_request request = {lease->node, host->options.socket_url, host->options.lease_ms};
    host->options.store->renew(host->options.store, &request, on_renewed, host);
}

int64_t lease_next_wake_ms(const struct host *host)
{
    bool idle = host->lease.renewing || handover_has_let_go(host);
    return idle ? NEVER_MS : host->lease.next_renewal_ms;
}
