/* Ends the seat in a lobby, or the ticket, of whoever has become ineligible. */
#pragma once

#include "api/jobs/pacer.h"
#include "lobby/queue/recheck.h"
#include "lobby/runtime/runtime.h"

/* Fill in the first group, which is borrowed, and zero the rest. Hurry and close it by its pacer.
 */
struct rechecker {
    struct pg_pool *reads;
    struct pg_pool *writes;
    struct runtime *runtime;
    const struct policy *policy;

    struct pacer pacer;
    struct recheck last;
};

void rechecker_init(struct rechecker *rechecker, uv_loop_t *loop);
