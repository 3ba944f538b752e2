/* The audit's progress on standard error: one live line on a terminal. Elsewhere it is a line every
 * few seconds, so a short run prints none. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool on_terminal;
    bool showing;
    uint64_t due_ns;
};

struct progress progress_start(void);

/* `total` is 0 where it is not known. */
void progress_show(struct progress *progress, const char *stage, int64_t done, int64_t total);

/* Takes the live line away, before anything else is printed. */
void progress_clear(struct progress *progress);
