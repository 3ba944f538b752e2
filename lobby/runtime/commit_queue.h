/* A queue of writes that commits in batches, one batch at a time. Moves and money each have one,
 * so that a locked wallet stalls no game.
 *
 * A batch that gets no answer is sent again, unchanged, for as long as it takes. An unknown
 * outcome is never guessed at. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/store.h"

enum {
    LANE_BATCH_MAX = 256,
    LANE_RETRY_MS = 100,
    /* The wait after a batch, for each write in it. So the window opens wide from 500 writes a
     * second, and a lone match plays as fast as it likes. */
    LANE_WINDOW_PER_WRITE_MS = 2,
};

struct runtime;

/* From malloc. A lane frees one whose table has let go of it. */
struct pending {
    struct write write;
    TAILQ_ENTRY(pending) queue;
    bool unsure; /* an earlier try got no answer, and may commit yet */
};

struct lane {
    struct runtime *runtime;
    bool for_money;
    TAILQ_HEAD(, pending) waiting;
    struct write *batch[LANE_BATCH_MAX];
    size_t in_flight;
    int64_t sent_ms;
    int64_t next_send_ms;
    int64_t busy_until_ms; /* the end of the window after a batch of several */
    int64_t unanswered_ms; /* since when the store has owed us an answer, or NEVER_MS */
};

void lane_init(struct lane *lane, struct runtime *runtime, bool for_money);
void lane_free(struct lane *lane);

/* The lane owns `pending` until it hands it to table_written. */
void lane_add(struct lane *lane, struct pending *pending);

void lane_step(struct lane *lane);
int64_t lane_next_wake_ms(const struct lane *lane);
