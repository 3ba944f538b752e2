/* Notices when most of this node's staked players drop together, which points at our network. A
 * player has dropped when their socket closes, or leaves a ping unanswered. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CROWD_WINDOW_MS = 5000,
    CROWD_OVERDUE_MS = 2000,
    CROWD_SCAN_EVERY_MS = 500,
    /* A mass drop has been noticed by this long after any drop that is part of it. */
    CROWD_NOTICE_MS = CROWD_WINDOW_MS + CROWD_OVERDUE_MS + 2 * CROWD_SCAN_EVERY_MS,
};

struct runtime;

struct crowd {
    int64_t next_scan_ms;
    int64_t forgotten_ms; /* earlier drops belong to an incident that is over */
    bool large;           /* there are enough players for a mass drop */
};

void crowd_forget(struct crowd *crowd, int64_t now_ms);

/* The first symptom of a mass drop, or NEVER_MS. Looks only when a scan is due. */
int64_t crowd_scan(struct runtime *runtime, int64_t now_ms);
