/* Notices when this node is at fault (its loop stalls, or the database is silent), and keeps the
 * time up to which it is known to have been healthy.
 *
 * An incident is dated from its first symptom but known only later. So a deadline is not enforced
 * when it passes, but once `healthy_until_ms` has passed it too: usually a millisecond or two on.
 *
 * Each step of the runtime calls the checks in the order below. */
#pragma once

#include "lobby/runtime/commit_queue.h"
#include "lobby/runtime/lease.h"

struct incident_detector {
    const struct runtime_options *options;
    struct runtime_stats *stats;
    struct lease *lease;        /* the database is judged by its answers to the lease */
    struct commit_queue *moves; /* and to moves */

    int64_t stepped_ms;
    int64_t healthy_until_ms; /* up to this time, the loop ran and the database took writes */
    int64_t suspected_ms;     /* since when the database may be away, or NEVER_MS */
    bool database_away;
    int64_t database_away_ms; /* when that was last so */

    bool active;
    enum cause cause;
    int64_t since_ms;
    int64_t until_ms; /* it is over once we have been healthy beyond this */
};

void incident_detector_init(struct incident_detector *detector,
                            const struct runtime_options *options, struct runtime_stats *stats,
                            struct lease *lease, struct commit_queue *moves);

/* Those that return true have begun an incident: pause every match for `cause`, as of `since_ms`.
 */
bool incident_check_loop(struct incident_detector *detector, int64_t now_ms);
void incident_mark_step(struct incident_detector *detector, int64_t now_ms);
bool incident_check_database(struct incident_detector *detector, int64_t heard_through_ms,
                             int64_t now_ms);
bool incident_declare(struct incident_detector *detector, enum cause cause, int64_t since_ms,
                      int64_t until_ms);

/* Moves `healthy_until_ms` on. Returns whether that ended an incident. */
bool incident_check_recovery(struct incident_detector *detector, int64_t now_ms);

int64_t incident_next_wake_ms(const struct incident_detector *detector);

/* Whether the loop has stood still, which the next step will declare. */
bool incident_loop_has_stalled(const struct incident_detector *detector, int64_t now_ms);

/* When an outage that is too young to declare may have begun, or NEVER_MS. */
int64_t incident_suspected_outage_ms(const struct incident_detector *detector, int64_t now_ms);
