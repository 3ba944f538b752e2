/* The stages of a planned exit: pause every match, retire the node, and redirect players to whoever
 * adopts. */
#pragma once

#include "lobby/runtime/runtime_options.h"

enum handover_stage {
    HANDOVER_NONE,
    HANDOVER_PAUSING,
    HANDOVER_RETIRING,
    HANDOVER_REDIRECTING,
    HANDOVER_DONE,
};

struct handover {
    const struct runtime_options *options;
    enum handover_stage stage;
    int64_t due_ms;     /* when the stage is cut short, or tried again */
    int64_t began_ms;   /* NEVER_MS until then */
    int64_t stopped_ms; /* when the clocks stop: earlier, if the database was silent already */
};

void handover_init(struct handover *handover, const struct runtime_options *options);

/* `outage_ms` is when the database may have gone, or NEVER_MS. */
void handover_begin(struct handover *handover, int64_t outage_ms);

/* Ends HANDOVER_PAUSING if every match has stored its pause, or the time is up. On true, give every
 * match up before the next step: they may be another node's from the moment that it asks. */
bool handover_finish_pausing(struct handover *handover, bool all_paused);

/* Retires `node`, then waits until its players have all been redirected. */
void handover_step(struct handover *handover, int64_t node, bool all_redirected);
