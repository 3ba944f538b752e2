#include "lobby/runtime/incident_detector.h"

#include "engine/base/instant.h"
#include "lobby/match/pause.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

void watch_init(struct runtime *runtime)
{
    runtime->watch = (struct watch){
        .stepped_ms = runtime_now_ms(runtime),
        .vouched_ms = LONG_AGO_MS,
        .suspected_ms = NEVER_MS,
        .until_ms = LONG_AGO_MS,
    };
    crowd_forget(&runtime->watch.crowd, runtime->watch.stepped_ms);
}

static bool has_stalled(const struct runtime *runtime, int64_t now_ms)
{
    return now_ms - runtime->watch.stepped_ms >= runtime->options.stall_ms;
}

bool watch_has_stalled(const struct runtime *runtime)
{
    return has_stalled(runtime, runtime_now_ms(runtime));
}

int64_t watch_receipt_ms(const struct runtime *runtime)
{
    int64_t now_ms = runtime_now_ms(runtime);
    return has_stalled(runtime, now_ms) ? runtime->watch.stepped_ms : now_ms;
}

int64_t watch_vouched_ms(const struct runtime *runtime)
{
    return runtime->watch.vouched_ms;
}

static void declare(struct runtime *runtime, enum cause cause, int64_t since_ms, int64_t until_ms)
{
    struct watch *watch = &runtime->watch;
    int64_t now_ms = runtime_now_ms(runtime);
    watch->until_ms = max_ms(watch->until_ms, until_ms);
    /* Real trouble takes over from a mass drop, which does not hold every match. */
    if (watch->active &&
        (watch->cause != CAUSE_MASS_DISCONNECT || cause == CAUSE_MASS_DISCONNECT)) {
        return;
    }
    watch->active = true;
    watch->cause = cause;
    runtime->stats.incidents[cause]++;
    /* Whatever is noticed first, a database that was silent already is the first symptom. */
    watch->since_ms = min_ms(since_ms, watch->suspected_ms);
    runtime_report(runtime,
                   (struct report){REPORT_INCIDENT_BEGAN, cause, now_ms - watch->since_ms});
    table_hold_all(runtime, cause, watch->since_ms);
}

static void watch_loop(struct runtime *runtime, int64_t now_ms)
{
    if (has_stalled(runtime, now_ms)) {
        declare(runtime, CAUSE_STALL, runtime->watch.stepped_ms, now_ms);
        /* It was we who did not listen, so the database's silence starts again. */
        if (runtime->lease.unanswered_ms != NEVER_MS) {
            runtime->lease.unanswered_ms = now_ms;
        }
        if (runtime->moves.unanswered_ms != NEVER_MS) {
            runtime->moves.unanswered_ms = now_ms;
        }
    }
    runtime->watch.stepped_ms = now_ms;
}

/* Since when the database has owed us an answer, or NEVER_MS. */
static int64_t owed_since_ms(const struct runtime *runtime)
{
    return min_ms(runtime->lease.unanswered_ms, runtime->moves.unanswered_ms);
}

int64_t watch_doubted_ms(const struct runtime *runtime)
{
    bool overdue = runtime_now_ms(runtime) - owed_since_ms(runtime) > WATCH_TICK_MS;
    return overdue ? runtime->watch.suspected_ms : NEVER_MS;
}

static void watch_database(struct runtime *runtime, int64_t now_ms)
{
    struct watch *watch = &runtime->watch;
    int64_t silence_ms = runtime->options.database_silence_ms;
    int64_t unanswered_ms = owed_since_ms(runtime);
    /* It may have failed at any time since the last renewal. */
    watch->suspected_ms = unanswered_ms == NEVER_MS
                              ? NEVER_MS
                              : max_ms(watch->vouched_ms, unanswered_ms - LEASE_RENEW_EVERY_MS);
    bool was_away = watch->database_away;
    /* Not by the clock: the answer may be waiting unread. */
    watch->database_away = runtime->heard_through_ms - unanswered_ms >= silence_ms;
    if (!watch->database_away) {
        return;
    }
    declare(runtime, CAUSE_DATABASE, watch->suspected_ms, now_ms);
    for (struct table *table = runtime->tables; !was_away && table != NULL;
         table = table->hh.next) {
        if (table->open && table->match.roster.status == STATUS_PLAYING) {
            places_tell_all(table, (struct outgoing){.kind = OUTGOING_PAUSED});
        }
    }
}

static void watch_crowd(struct runtime *runtime, int64_t now_ms)
{
    int64_t since_ms = runtime->watch.active ? NEVER_MS : crowd_scan(runtime, now_ms);
    if (since_ms != NEVER_MS) {
        /* Long enough to cover those who are still to drop. */
        declare(runtime, CAUSE_MASS_DISCONNECT, since_ms, since_ms + CROWD_WINDOW_MS);
    }
}

static void end_incident(struct runtime *runtime, int64_t now_ms)
{
    struct watch *watch = &runtime->watch;
    watch->active = false;
    crowd_forget(&watch->crowd, now_ms);
    runtime_report(runtime,
                   (struct report){REPORT_INCIDENT_ENDED, watch->cause, now_ms - watch->since_ms});
    table_advance_all(runtime);
}

void watch_step(struct runtime *runtime)
{
    struct watch *watch = &runtime->watch;
    int64_t now_ms = runtime_now_ms(runtime);
    watch_loop(runtime, now_ms);
    if (handover_has_let_go(runtime)) {
        watch->database_away = false;
        return;
    }
    watch_database(runtime, now_ms);
    watch_crowd(runtime, now_ms);

    /* Only now that any stall has been declared may more time be vouched for. */
    int64_t before_ms = watch->vouched_ms;
    watch->vouched_ms = min_ms(runtime->lease.renewed_ms, runtime->moves.unanswered_ms);
    if (watch->active && watch->vouched_ms > watch->until_ms) {
        end_incident(runtime, now_ms);
    } else if (watch->active && !watch->database_away) {
        lease_hurry(runtime, watch->until_ms);
    }
    if (watch->vouched_ms != before_ms) {
        table_unpark_all(runtime);
    }
}

int64_t watch_next_wake_ms(const struct runtime *runtime)
{
    int64_t tick_ms =
        runtime->watch.stepped_ms + max_ms(1, min_ms(WATCH_TICK_MS, runtime->options.stall_ms / 4));
    if (runtime->watch.database_away || handover_has_let_go(runtime)) {
        return tick_ms;
    }
    return min_ms(tick_ms, owed_since_ms(runtime) + runtime->options.database_silence_ms);
}
