/* Stores the incidents that this node notices. Each is kept until the database has its end, since
 * the database's absence may be the incident. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <uv.h>

#include "lobby/runtime/runtime.h"
#include "lobby/store/overview.h"

enum {
    /* Further incidents are only logged, until there is room. */
    INCIDENT_WRITER_MAX = 32,
    INCIDENT_WRITER_RETRY_MS = 500,
};

struct incident_writer {
    const struct runtime *runtime;
    struct pg_pool *pool;
    uv_timer_t timer;

    struct incident kept[INCIDENT_WRITER_MAX]; /* oldest first; only the last can be unended */
    size_t count;
    int64_t serial;
    bool storing;     /* kept[0] */
    bool storing_end; /* and it had ended when it was sent */
};

void incident_writer_open(struct incident_writer *book, uv_loop_t *loop,
                          const struct runtime *runtime, struct pg_pool *pool);

/* Takes any report, and acts on those of incidents. */
void incident_writer_note(struct incident_writer *book, const struct report *report);

void incident_writer_close(struct incident_writer *book);
