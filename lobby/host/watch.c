#include "lobby/host/watch.h"

#include "engine/base/instant.h"
#include "lobby/hold.h"
#include "lobby/host/places.h"
#include "lobby/host/state.h"

void watch_init(struct host *host)
{
    host->watch = (struct watch){
        .stepped_ms = host_now_ms(host),
        .vouched_ms = LONG_AGO_MS,
        .suspected_ms = NEVER_MS,
        .until_ms = LONG_AGO_MS,
    };
    crowd_forget(&host->watch.crowd, host->watch.stepped_ms);
}

static bool has_stalled(const struct host *host, int64_t now_ms)
{
    return now_ms - host->watch.stepped_ms >= host->options.stall_ms;
}

bool watch_has_stalled(const struct host *host)
{
    return has_stalled(host, host_now_ms(host));
}

int64_t watch_receipt_ms(const struct host *host)
{
    int64_t now_ms = host_now_ms(host);
    return has_stalled(host, now_ms) ? host->watch.stepped_ms : now_ms;
}

int64_t watch_vouched_ms(const struct host *host)
{
    return host->watch.vouched_ms;
}

static void declare(struct host *host, enum cause cause, int64_t since_ms, int64_t until_ms)
{
    struct watch *watch = &host->watch;
    int64_t now_ms = host_now_ms(host);
    watch->until_ms = max_ms(watch->until_ms, until_ms);
    /* Real trouble takes over from a mass drop, which does not hold every match. */
    if (watch->active && (watch->cause != CAUSE_CROWD || cause == CAUSE_CROWD)) {
        return;
    }
    watch->active = true;
    watch->cause = cause;
    host->tally.incidents[cause]++;
    /* Whatever is noticed first, a database that was silent already is the first symptom. */
    watch->since_ms = min_ms(since_ms, watch->suspected_ms);
    host_report(host, (struct report){REPORT_INCIDENT_BEGAN, cause, now_ms - watch->since_ms});
    table_hold_all(host, cause, watch->since_ms);
}

static void watch_loop(struct host *host, int64_t now_ms)
{
    if (has_stalled(host, now_ms)) {
        declare(host, CAUSE_STALL, host->watch.stepped_ms, now_ms);
        /* It was we who did not listen, so the database's silence starts again. */
        if (host->lease.unanswered_ms != NEVER_MS) {
            host->lease.unanswered_ms = now_ms;
        }
        if (host->moves.unanswered_ms != NEVER_MS) {
            host->moves.unanswered_ms = now_ms;
        }
    }
    host->watch.stepped_ms = now_ms;
}

/* Since when the database has owed us an answer, or NEVER_MS. */
static int64_t owed_since_ms(const struct host *host)
{
    return min_ms(host->lease.unanswered_ms, host->moves.unanswered_ms);
}

int64_t watch_doubted_ms(const struct host *host)
{
    bool overdue = host_now_ms(host) - owed_since_ms(host) > WATCH_TICK_MS;
    return overdue ? host->watch.suspected_ms : NEVER_MS;
}

static void watch_database(struct host *host, int64_t now_ms)
{
    struct watch *watch = &host->watch;
    int64_t silence_ms = host->options.database_silence_ms;
    int64_t unanswered_ms = owed_since_ms(host);
    /* It may have failed at any time since the last renewal. */
    watch->suspected_ms = unanswered_ms == NEVER_MS
                              ? NEVER_MS
                              : max_ms(watch->vouched_ms, unanswered_ms - LEASE_RENEW_EVERY_MS);
    bool was_away = watch->database_away;
    /* Not by the clock: the answer may be waiting unread. */
    watch->database_away = host->heard_through_ms - unanswered_ms >= silence_ms;
    if (!watch->database_away) {
        return;
    }
    declare(host, CAUSE_DATABASE, watch->suspected_ms, now_ms);
    for (struct table *table = host->tables; !was_away && table != NULL; table = table->hh.next) {
        if (table->open && table->match.roster.status == STATUS_PLAYING) {
            places_tell_all(table, (struct notice){.kind = NOTICE_HELD});
        }
    }
}

static void watch_crowd(struct host *host, int64_t now_ms)
{
    int64_t since_ms = host->watch.active ? NEVER_MS : crowd_scan(host, now_ms);
    if (since_ms != NEVER_MS) {
        /* Long enough to cover those who are still to drop. */
        declare(host, CAUSE_CROWD, since_ms, since_ms + CROWD_WINDOW_MS);
    }
}

static void end_incident(struct host *host, int64_t now_ms)
{
    struct watch *watch = &host->watch;
    watch->active = false;
    crowd_forget(&watch->crowd, now_ms);
    host_report(host,
                (struct report){REPORT_INCIDENT_ENDED, watch->cause, now_ms - watch->since_ms});
    table_advance_all(host);
}

void watch_step(struct host *host)
{
    struct watch *watch = &host->watch;
    int64_t now_ms = host_now_ms(host);
    watch_loop(host, now_ms);
    if (handover_has_let_go(host)) {
        watch->database_away = false;
        return;
    }
    watch_database(host, now_ms);
    watch_crowd(host, now_ms);

    /* Only now that any stall has been declared may more time be vouched for. */
    int64_t before_ms = watch->vouched_ms;
    watch->vouched_ms = min_ms(host->lease.renewed_ms, host->moves.unanswered_ms);
    if (watch->active && watch->vouched_ms > watch->until_ms) {
        end_incident(host, now_ms);
    } else if (watch->active && !watch->database_away) {
        lease_hurry(host, watch->until_ms);
    }
    if (watch->vouched_ms != before_ms) {
        table_unpark_all(host);
    }
}

int64_t watch_next_wake_ms(const struct host *host)
{
    int64_t tick_ms =
        host->watch.stepped_ms + max_ms(1, min_ms(WATCH_TICK_MS, host->options.stall_ms / 4));
    if (host->watch.database_away || handover_has_let_go(host)) {
        return tick_ms;
    }
    return min_ms(tick_ms, owed_since_ms(host) + host->options.database_silence_ms);
}
