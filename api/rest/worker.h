/* Runs a request's long database work off the loop, on a thread and a connection of its own.
 *
 * What the work writes comes to the loop through a pipe, a piece at a time, so it is never further
 * ahead than the pipe holds. The work is stopped when its client has gone. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/queue.h>

#include <uv.h>

#include "api/rest/reply.h"
#include "ledger/pg/session.h"

enum {
    WORKERS_MAX = 8,
    WORKER_PIECE_BYTES = 64 * 1024,
};

struct worker;

struct work {
    const struct reply_target *target;
    void *context;
    /* The only one of these that runs on the thread. */
    bool (*run)(void *context, PGconn *connection, FILE *out, struct pg_error *error);
    /* The next piece waits for worker_resume. May be NULL if `run` writes nothing. */
    void (*on_piece)(void *context, const char *data, size_t bytes);
    /* `whole` if `run` succeeded and every piece was handed over. The worker is gone by now. */
    void (*on_done)(void *context, bool whole);
};

/* Fill in the first five fields and zero the rest. */
struct workers {
    uv_loop_t *loop;
    const char *database_url;
    bool real_money;
    void (*on_error)(void *context, const char *message);
    void *context;
    LIST_HEAD(, worker) running;
    size_t count;
    bool closed;
};

/* NULL if there is no room for another, in which case no callback fires. */
struct worker *worker_start(struct workers *workers, struct work work);

void worker_resume(struct worker *worker);

/* Call now and then: stops the work of clients who have gone. */
void workers_tick(struct workers *workers);

/* Stops all work and takes no more. Each on_done is still to come. Idempotent. */
void workers_close(struct workers *workers);
