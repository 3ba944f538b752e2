/* A planned exit: pause every match, retire the node, and redirect players to whoever adopts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/mass_disconnect.h"

enum {
    /* A match that has not paused by then is adopted as if we had died. */
    HANDOVER_PAUSE_MAX_MS = 3000,
    /* A verdict waits no longer than this for a mass drop to show. */
    HANDOVER_VERDICT_MS = CROWD_OVERDUE_MS + CROWD_SCAN_EVERY_MS + 100,
    /* Players who have no redirect by then find the new owner by reconnecting. */
    HANDOVER_REDIRECT_MAX_MS = 3000,
    HANDOVER_RETRY_MS = 100,
};

enum handover_stage {
    HANDOVER_NONE,
    HANDOVER_PAUSING,
    HANDOVER_RETIRING,
    HANDOVER_REDIRECTING,
    HANDOVER_DONE,
};

struct runtime;
struct table;

struct handover {
    enum handover_stage stage;
    int64_t due_ms;     /* when the stage is cut short, or tried again */
    int64_t began_ms;   /* NEVER_MS until then */
    int64_t stopped_ms; /* when the clocks stop: earlier, if the database was silent already */
};

void handover_begin(struct runtime *runtime);
void handover_step(struct runtime *runtime);

/* Within an advance: holds the table during a handover, unless a deadline had passed before it.
 * That verdict comes first, or a deploy would undo a loss. */
void handover_hold(struct table *table);

/* Whether the node has asked to be retired, and so must not renew its lease. */
bool handover_has_let_go(const struct runtime *runtime);
