#include "ops/server/timeline_writer.h"

#include <stdlib.h>

#include "api/net/clock.h"
#include "engine/base/digest.h"
#include "engine/base/instant.h"
#include "ledger/pg/call.h"

enum {
    WRITE_EVERY_MS = 1000,
    ANSWER_MS = 10000,
    CLOCK_READINGS_MIN = 3,
    CLOSING_MAX_MS = 1000,
    CLOSING_TICK_MS = 5,
};

static void ask_clock(struct timeline_writer *writer);
static void write_next(struct timeline_writer *writer);

static void on_stored(void *context, const struct pg_reply *reply)
{
    struct timeline_writer *writer = context;
    writer->busy = false;
    if (reply->status == PG_REJECTED) {
        log_write(writer->log, LOG_LEVEL_ERROR, "the database refuses a batch of notes",
                  LOG_TEXT("error", reply->message));
    } else if (reply->status != PG_OK) {
        return;
    }
    free(writer->batch);
    writer->batch = NULL;
    if (writer->buffer.notes >= TIMELINE_BUFFER_BATCH_MAX) {
        write_next(writer);
    }
}

static void send_batch(struct timeline_writer *writer)
{
    struct pg_call call = {writer->pool, on_stored, writer, PG_NODE};
    PG_SEND(call, "select store_notes($1, $2, $3, $4)", PG_INT(writer->id),
            PG_INT(writer->batch_number), writer->batch, PG_INT(TIMELINE_BUFFER_GROUP_NOTES_MAX));
}

/* Events bear the database's time, so notes must too. Its clock was read between our query and
 * its answer, so the offset moves only as far as it must to agree with that. */
static void on_clock(void *context, const struct pg_reply *reply)
{
    struct timeline_writer *writer = context;
    if (reply->status != PG_OK) {
        writer->busy = false;
        return;
    }
    int64_t unix_ms = pg_int(reply->rows, 0, 0);
    writer->epoch_ms = max_ms(writer->epoch_ms, unix_ms - api_now_ms());
    writer->epoch_ms = min_ms(writer->epoch_ms, unix_ms - writer->asked_ms + 1);
    if (++writer->clock_readings < CLOCK_READINGS_MIN) {
        ask_clock(writer);
        return;
    }
    writer->batch = timeline_buffer_take(&writer->buffer, writer->epoch_ms);
    writer->batch_number++;
    send_batch(writer);
}

static void ask_clock(struct timeline_writer *writer)
{
    writer->asked_ms = api_now_ms();
    pg_pool_query(writer->pool, "select ms_between('epoch', clock_timestamp())", NULL, 0, on_clock,
                  writer);
}

static bool has_work(const struct timeline_writer *writer)
{
    return writer->batch != NULL || writer->buffer.groups != NULL;
}

static void write_next(struct timeline_writer *writer)
{
    if (writer->busy || !has_work(writer)) {
        return;
    }
    writer->busy = true;
    if (writer->batch != NULL) {
        send_batch(writer);
    } else {
        ask_clock(writer);
    }
}

static void on_closed(void *context)
{
    struct timeline_writer *writer = context;
    writer->pool = NULL;
}

static void on_tick(uv_timer_t *timer)
{
    struct timeline_writer *writer = timer->data;
    if (writer->buffer.uncounted > 0) {
        log_write(writer->log, LOG_LEVEL_WARN, "notes were dropped that no timeline will tell of",
                  LOG_INT("notes", writer->buffer.uncounted));
        writer->buffer.uncounted = 0;
    }
    if (writer->close_by_ms == NEVER_MS ||
        (has_work(writer) && api_now_ms() < writer->close_by_ms)) {
        write_next(writer);
    } else {
        uv_close((uv_handle_t *)timer, NULL);
        pg_pool_close(writer->pool, on_closed, writer);
    }
}

void timeline_writer_start(struct timeline_writer *writer, uv_loop_t *loop,
                           const char *database_url, bool real_money, struct log *log)
{
    /* The other pools log an outage. */
    struct pg_pool_options options = {
        .url = database_url,
        .name = "notes",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = ANSWER_MS,
        .answer_ms = ANSWER_MS,
        .real_money = real_money,
    };
    writer->log = log;
    writer->pool = pg_pool_open(loop, &options);
    writer->id = (int64_t)(random_number() & INT64_MAX);
    writer->epoch_ms = INT64_MIN;
    writer->close_by_ms = NEVER_MS;
    uv_timer_init(loop, &writer->timer);
    writer->timer.data = writer;
    uv_timer_start(&writer->timer, on_tick, WRITE_EVERY_MS, WRITE_EVERY_MS);
}

void timeline_writer_close(struct timeline_writer *writer)
{
    writer->close_by_ms = api_now_ms() + CLOSING_MAX_MS;
    uv_timer_start(&writer->timer, on_tick, CLOSING_TICK_MS, CLOSING_TICK_MS);
}

void timeline_writer_free(struct timeline_writer *writer)
{
    timeline_buffer_free(&writer->buffer);
    free(writer->batch);
}
