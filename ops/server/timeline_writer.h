/* Stores the runtime's notes, a batch at a time, on a connection of its own. A batch that gets no
 * answer is sent again under its number, and the database takes each number once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "ledger/pg/pool.h"
#include "lobby/store/timeline_buffer.h"
#include "ops/log/log.h"

/* Starts zeroed. */
struct timeline_writer {
    struct timeline_buffer buffer;

    struct log *log;
    struct pg_pool *pool;
    uv_timer_t timer;
    int64_t id;
    int64_t batch_number;
    char *batch; /* until it is answered */
    bool busy;
    int64_t asked_ms;
    uint64_t clock_readings;
    int64_t epoch_ms;    /* the database's clock less ours */
    int64_t close_by_ms; /* NEVER_MS until it closes */
};

void timeline_writer_start(struct timeline_writer *writer, uv_loop_t *loop,
                           const char *database_url, bool real_money, struct log *log);

/* Gives the notes that are waiting a moment to be stored, and then lets the loop run dry. */
void timeline_writer_close(struct timeline_writer *writer);
void timeline_writer_free(struct timeline_writer *writer);
