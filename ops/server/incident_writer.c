#include "ops/server/incident_writer.h"

#include <string.h>

#include "engine/base/instant.h"
#include "ops/server/loop_driver.h"

static void store_first(uv_timer_t *timer);

/* A timer that is closing refuses to start. */
static void store_in(struct incident_writer *book, uint64_t delay_ms)
{
    (void)uv_timer_start(&book->timer, store_first, delay_ms, 0);
}

static void on_stored(void *context, const struct pg_reply *reply)
{
    struct incident_writer *book = context;
    book->storing = false;
    if (reply->status == PG_UNAVAILABLE || reply->status == PG_OVERLOADED) {
        store_in(book, INCIDENT_WRITER_RETRY_MS);
    } else if (book->storing_end) {
        memmove(book->kept, book->kept + 1, --book->count * sizeof *book->kept);
        store_in(book, 0);
    } else if (book->kept[0].ended_ms != NEVER_MS) {
        store_in(book, 0);
    }
}

static void store_first(uv_timer_t *timer)
{
    struct incident_writer *book = timer->data;
    if (book->storing || book->count == 0) {
        return;
    }
    /* The times are sent as ages, which would be wrong by however long the statement waited. */
    if (runtime_database_is_away(book->runtime)) {
        store_in(book, INCIDENT_WRITER_RETRY_MS);
        return;
    }
    book->storing = true;
    book->storing_end = book->kept[0].ended_ms != NEVER_MS;
    overview_store_incident((struct pg_call){book->pool, on_stored, book, PG_NODE}, &book->kept[0],
                            loop_driver_now_ms(NULL));
}

void incident_writer_open(struct incident_writer *book, uv_loop_t *loop,
                          const struct runtime *runtime, struct pg_pool *pool)
{
    *book = (struct incident_writer){.runtime = runtime, .pool = pool};
    uv_timer_init(loop, &book->timer);
    book->timer.data = book;
}

void incident_writer_note(struct incident_writer *book, const struct report *report)
{
    if (report->kind != REPORT_INCIDENT_BEGAN && report->kind != REPORT_INCIDENT_ENDED) {
        return;
    }
    int64_t now_ms = loop_driver_now_ms(NULL);
    /* A beginning also ends the incident that it takes over from. */
    if (book->count > 0 && book->kept[book->count - 1].ended_ms == NEVER_MS) {
        book->kept[book->count - 1].ended_ms = now_ms;
    }
    if (report->kind == REPORT_INCIDENT_BEGAN && book->count < INCIDENT_WRITER_MAX) {
        book->kept[book->count++] = (struct incident){
            .node = runtime_node(book->runtime),
            .serial = ++book->serial,
            .cause = report->cause,
            .began_ms = now_ms - report->value,
            .ended_ms = NEVER_MS,
        };
    }
    store_in(book, 0);
}

void incident_writer_close(struct incident_writer *book)
{
    uv_close((uv_handle_t *)&book->timer, NULL);
}
