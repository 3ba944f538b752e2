#include "lobby/runtime/incident_detector.h"

#include "engine/base/instant.h"

/* The runtime wakes at least this often, so that a longer gap is a stall. */
enum {
    TICK_MS = 100
};

void incident_detector_init(struct incident_detector *detector,
                            const struct runtime_options *options, struct runtime_stats *stats,
                            struct lease *lease, struct commit_queue *moves)
{
    *detector = (struct incident_detector){
        .options = options,
        .stats = stats,
        .lease = lease,
        .moves = moves,
        .stepped_ms = options_now_ms(options),
        .healthy_until_ms = LONG_AGO_MS,
        .suspected_ms = NEVER_MS,
        .database_away_ms = LONG_AGO_MS,
        .until_ms = LONG_AGO_MS,
    };
}

bool incident_declare(struct incident_detector *detector, enum cause cause, int64_t since_ms,
                      int64_t until_ms)
{
    detector->until_ms = max_ms(detector->until_ms, until_ms);
    /* Any other cause takes over from a mass disconnect, which does not pause every match. */
    if (detector->active &&
        (detector->cause != CAUSE_MASS_DISCONNECT || cause == CAUSE_MASS_DISCONNECT)) {
        return false;
    }
    detector->active = true;
    detector->cause = cause;
    detector->stats->incidents[cause]++;
    /* Whatever is noticed first, a database that was silent already is the first symptom. */
    detector->since_ms = min_ms(since_ms, detector->suspected_ms);
    int64_t age_ms = options_now_ms(detector->options) - detector->since_ms;
    options_report(detector->options, (struct report){REPORT_INCIDENT_BEGAN, cause, age_ms});
    return true;
}

bool incident_loop_has_stalled(const struct incident_detector *detector, int64_t now_ms)
{
    return now_ms - detector->stepped_ms >= detector->options->stall_ms;
}

bool incident_check_loop(struct incident_detector *detector, int64_t now_ms)
{
    return incident_loop_has_stalled(detector, now_ms) &&
           incident_declare(detector, CAUSE_STALL, detector->stepped_ms, now_ms);
}

void incident_mark_step(struct incident_detector *detector, int64_t now_ms)
{
    /* It was we who did not listen, so the database's silence starts again. */
    if (incident_loop_has_stalled(detector, now_ms)) {
        if (detector->lease->unanswered_ms != NEVER_MS) {
            detector->lease->unanswered_ms = now_ms;
        }
        if (detector->moves->unanswered_ms != NEVER_MS) {
            detector->moves->unanswered_ms = now_ms;
        }
    }
    detector->stepped_ms = now_ms;
    /* A node that has given up its lease asks the database nothing that could time out. */
    detector->database_away &= !detector->lease->stopped;
}

/* Since when the database has owed us an answer, or NEVER_MS. */
static int64_t unanswered_ms(const struct incident_detector *detector)
{
    return min_ms(detector->lease->unanswered_ms, detector->moves->unanswered_ms);
}

int64_t incident_suspected_outage_ms(const struct incident_detector *detector, int64_t now_ms)
{
    return now_ms - unanswered_ms(detector) > TICK_MS ? detector->suspected_ms : NEVER_MS;
}

bool incident_check_database(struct incident_detector *detector, int64_t heard_through_ms,
                             int64_t now_ms)
{
    int64_t asked_ms = unanswered_ms(detector);
    /* It may have failed at any time since the last renewal. */
    detector->suspected_ms =
        asked_ms == NEVER_MS ? NEVER_MS
                             : max_ms(detector->healthy_until_ms, asked_ms - LEASE_RENEW_EVERY_MS);
    /* Not by the clock: the answer may be waiting unread. */
    detector->database_away = heard_through_ms - asked_ms >= detector->options->database_silence_ms;
    if (detector->database_away) {
        detector->database_away_ms = now_ms;
    }
    return detector->database_away &&
           incident_declare(detector, CAUSE_DATABASE, detector->suspected_ms, now_ms);
}

bool incident_check_recovery(struct incident_detector *detector, int64_t now_ms)
{
    detector->healthy_until_ms =
        min_ms(detector->lease->renewed_ms, detector->moves->unanswered_ms);
    if (!detector->active) {
        return false;
    }
    if (detector->healthy_until_ms <= detector->until_ms) {
        if (!detector->database_away) {
            lease_hurry(detector->lease, detector->until_ms);
        }
        return false;
    }
    detector->active = false;
    options_report(detector->options, (struct report){REPORT_INCIDENT_ENDED, detector->cause,
                                                      now_ms - detector->since_ms});
    return true;
}

int64_t incident_next_wake_ms(const struct incident_detector *detector)
{
    const struct runtime_options *options = detector->options;
    int64_t tick_ms = detector->stepped_ms + max_ms(1, min_ms(TICK_MS, options->stall_ms / 4));
    if (detector->database_away || detector->lease->stopped) {
        return tick_ms;
    }
    return min_ms(tick_ms, unanswered_ms(detector) + options->database_silence_ms);
}
