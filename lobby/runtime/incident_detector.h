/* Notices incidents, holds every table while one lasts, and says up to when we were sound.
 *
 * An incident is dated from its first symptom but known only later. So a deadline is not enforced
 * when it passes, but once watch_vouched_ms has passed it too: usually a millisecond or two on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/event.h"
#include "lobby/runtime/mass_disconnect.h"

/* The runtime wakes at least this often, so that a longer gap is a stall. */
enum {
    WATCH_TICK_MS = 100
};

struct runtime;

struct watch {
    int64_t stepped_ms;
    int64_t vouched_ms;
    int64_t
        suspected_ms; /* as of the last step: since when the database may be away, or NEVER_MS */

    bool active;
    bool database_away;
    enum cause cause;
    int64_t since_ms;
    int64_t until_ms; /* it is over once we are vouched for beyond this */

    struct crowd crowd;
};

void watch_init(struct runtime *runtime);
void watch_step(struct runtime *runtime);
int64_t watch_next_wake_ms(const struct runtime *runtime);

/* Whether the loop has stood still, which the next step will declare. */
bool watch_has_stalled(const struct runtime *runtime);

/* When input that is read now counts as received: a stall is not charged to its sender. */
int64_t watch_receipt_ms(const struct runtime *runtime);

/* When an outage that is too young to declare may have begun, or NEVER_MS. */
int64_t watch_doubted_ms(const struct runtime *runtime);

/* Up to this time, the loop ran and the database took writes. */
int64_t watch_vouched_ms(const struct runtime *runtime);
