/* Runs the part of a request that only computes on libuv's threads, so that the loop goes on.
 *
 * Each piece follows a read of the database that costs as much, so the pools bound what waits here.
 */
#pragma once

#include <libpq-fe.h>

struct exchange;

struct offload {
    /* On a thread, with a copy of the rows. It may touch only `context` and what never changes. */
    void (*run)(void *context, const PGresult *rows);
    /* The exchange's next step. If the node has closed meanwhile, the request fails instead. */
    void (*step)(struct exchange *exchange, void *context);
    void (*release)(void *context);
    void *context;
};

void offload_start(struct exchange *exchange, const PGresult *rows, struct offload offload);
