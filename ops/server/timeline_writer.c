#include "ops/server/timeline_writer.h"

#include <stdlib.h>

#include "engine/base/digest.h"
#include "engine/base/instant.h"
#include "ledger/pg/call.h"
#include "ops/server/loop_driver.h"

enum {
    WRITE_EVERY_MS = 1000,
    ANSWER_MS = 10000,
    CLOCK_READINGS_MIN = 3,
    CLOSING_MAX_MS = 1000,
    CLOSING_TICK_MS = 5,
};

static void ask_clock(struct timeline_writer *scribe);
static void write_next(struct timeline_writer *scribe);

static void on_stored(void *context, const struct pg_reply *reply)
{
    struct timeline_writer *scribe = context;
    scribe->busy = false;
    if (reply->status == PG_REJECTED) {
        log_write(scribe->log, LOG_LEVEL_ERROR, "the database refuses a batch of notes",
                  LOG_TEXT("error", reply->message));
    } else if (reply->status != PG_OK) {
        return;
    }
    free(scribe->batch);
    scribe->batch = NULL;
    if (scribe->notebook.notes >= TIMELINE_BUFFER_BATCH_MAX) {
        write_next(scribe);
    }
}

static void send_batch(struct timeline_writer *scribe)
{
    struct pg_call call = {scribe->pool, on_stored, scribe, PG_NODE};
    PG_SEND(call, "select store_notes($1, $2, $3, $4)", PG_INT(scribe->id),
            PG_INT(scribe->batch_number), scribe->batch, PG_INT(TIMELINE_BUFFER_SHEAF_MAX));
}

/* Events bear the database's time, so notes must too. Its clock was read between our question and
 * its answer, so the offset moves only as far as it must to agree with that. */
static void on_clock(void *context, const struct pg_reply *reply)
{
    struct timeline_writer *scribe = context;
    if (reply->status != PG_OK) {
        scribe->busy = false;
        return;
    }
    int64_t unix_ms = pg_int(reply->rows, 0, 0);
    scribe->epoch_ms = max_ms(scribe->epoch_ms, unix_ms - loop_driver_now_ms(NULL));
    scribe->epoch_ms = min_ms(scribe->epoch_ms, unix_ms - scribe->asked_ms + 1);
    if (++scribe->clock_readings < CLOCK_READINGS_MIN) {
        ask_clock(scribe);
        return;
    }
    scribe->batch = timeline_buffer_take(&scribe->notebook, scribe->epoch_ms);
    scribe->batch_number++;
    send_batch(scribe);
}

static void ask_clock(struct timeline_writer *scribe)
{
    scribe->asked_ms = loop_driver_now_ms(NULL);
    pg_pool_query(scribe->pool, "select ms_between('epoch', clock_timestamp())", NULL, 0, on_clock,
                  scribe);
}

static bool has_work(const struct timeline_writer *scribe)
{
    return scribe->batch != NULL || scribe->notebook.sheaves != NULL;
}

static void write_next(struct timeline_writer *scribe)
{
    if (scribe->busy || !has_work(scribe)) {
        return;
    }
    scribe->busy = true;
    if (scribe->batch != NULL) {
        send_batch(scribe);
    } else {
        ask_clock(scribe);
    }
}

static void on_closed(void *context)
{
    struct timeline_writer *scribe = context;
    scribe->pool = NULL;
}

static void on_tick(uv_timer_t *timer)
{
    struct timeline_writer *scribe = timer->data;
    if (scribe->notebook.uncounted > 0) {
        log_write(scribe->log, LOG_LEVEL_WARN, "notes were dropped that no timeline will tell of",
                  LOG_INT("notes", scribe->notebook.uncounted));
        scribe->notebook.uncounted = 0;
    }
    if (scribe->close_by_ms == NEVER_MS ||
        (has_work(scribe) && loop_driver_now_ms(NULL) < scribe->close_by_ms)) {
        write_next(scribe);
    } else {
        uv_close((uv_handle_t *)timer, NULL);
        pg_pool_close(scribe->pool, on_closed, scribe);
    }
}

void timeline_writer_start(struct timeline_writer *scribe, uv_loop_t *loop,
                           const char *database_url, struct log *log)
{
    /* The other pools tell of an outage. */
    struct pg_pool_options options = {
        .url = database_url,
        .name = "notes",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = ANSWER_MS,
        .answer_ms = ANSWER_MS,
    };
    scribe->log = log;
    scribe->pool = pg_pool_open(loop, &options);
    scribe->id = (int64_t)(random_number() & INT64_MAX);
    scribe->epoch_ms = INT64_MIN;
    scribe->close_by_ms = NEVER_MS;
    uv_timer_init(loop, &scribe->timer);
    scribe->timer.data = scribe;
    uv_timer_start(&scribe->timer, on_tick, WRITE_EVERY_MS, WRITE_EVERY_MS);
}

void timeline_writer_close(struct timeline_writer *scribe)
{
    scribe->close_by_ms = loop_driver_now_ms(NULL) + CLOSING_MAX_MS;
    uv_timer_start(&scribe->timer, on_tick, CLOSING_TICK_MS, CLOSING_TICK_MS);
}

void timeline_writer_free(struct timeline_writer *scribe)
{
    timeline_buffer_free(&scribe->notebook);
    free(scribe->batch);
}
