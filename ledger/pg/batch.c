#include "ledger/pg/batch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/append.h"
#include "engine/base/batch_window.h"
#include "engine/base/memory.h"

/* Batches share a pool as if they were one more client's. */
#define BATCH_OWNER UINT64_MAX

struct pg_batch_item {
    struct pg_call call;
    char json[];
};

struct sent_batch {
    struct pg_batch *batch;
    size_t count;
    struct pg_batch_item *items[];
};

static void send_list(struct pg_call call, const char *sql, struct pg_batch_item *const *items,
                      size_t count)
{
    size_t size = sizeof "[]";
    for (size_t i = 0; i < count; i++) {
        size += strlen(items[i]->json) + 1;
    }
    char *list = memory_allocate(size);
    char *at = list;
    for (size_t i = 0; i < count; i++) {
        at = append_text(append_text(at, i == 0 ? "[" : ","), items[i]->json);
    }
    *append_text(at, "]") = '\0';
    PG_SEND(call, sql, list);
    free(list);
}

/* Takes the item. */
static void send_alone(const char *sql, struct pg_batch_item *item)
{
    send_list(item->call, sql, &item, 1);
    free(item);
}

static PGresult *copy_row(const PGresult *rows, int row)
{
    PGresult *copy = PQcopyResult(rows, PG_COPYRES_ATTRS);
    for (int column = 0; column < PQnfields(rows); column++) {
        int length = PQgetisnull(rows, row, column) ? -1 : PQgetlength(rows, row, column);
        if (!PQsetvalue(copy, 0, column, PQgetvalue(rows, row, column), length)) {
            abort();
        }
    }
    return copy;
}

static void send_if_due(struct pg_batch *batch);

static void on_reply(void *context, const struct pg_reply *reply)
{
    struct sent_batch *sent = context;
    bool answered = reply->status == PG_OK && PQntuples(reply->rows) > 0;
    assert(!answered || (size_t)PQntuples(reply->rows) == sent->count);
    for (size_t i = 0; i < sent->count; i++) {
        struct pg_batch_item *item = sent->items[i];
        /* After any other failure, nothing has committed. */
        if (!answered && reply->status != PG_UNAVAILABLE) {
            send_alone(sent->batch->sql, item);
            continue;
        }
        PGresult *row = answered ? copy_row(reply->rows, (int)i) : NULL;
        struct pg_reply own = *reply;
        own.rows = row;
        own.cost_us /= sent->count;
        item->call.done(item->call.context, &own);
        PQclear(row);
        free(item);
    }
    sent->batch->unanswered--;
    send_if_due(sent->batch);
    free(sent);
}

static void on_window_over(uv_timer_t *timer);

static void send_waiting(struct pg_batch *batch)
{
    size_t count = batch->count;
    batch->count = 0;
    if (count == 1) {
        send_alone(batch->sql, batch->waiting[0]);
    } else if (count > 1) {
        size_t bytes = count * sizeof(struct pg_batch_item *);
        struct sent_batch *sent = memory_allocate(sizeof *sent + bytes);
        batch->unanswered++;
        sent->batch = batch;
        sent->count = count;
        memcpy(sent->items, batch->waiting, bytes);
        send_list((struct pg_call){sent->items[0]->call.pool, on_reply, sent, BATCH_OWNER},
                  batch->sql, sent->items, count);
    }
    int64_t wait_ms = match_window_ms(batch->window_ms, count);
    if (wait_ms > 0) {
        uv_timer_start(&batch->window, on_window_over, (uint64_t)wait_ms, 0);
    }
}

static void send_if_due(struct pg_batch *batch)
{
    bool must_wait = batch->unanswered > 0 || uv_is_active((uv_handle_t *)&batch->window);
    if (batch->count == PG_BATCH_MAX || !must_wait) {
        send_waiting(batch);
    }
}

static void on_window_over(uv_timer_t *timer)
{
    send_if_due(timer->data);
}

void pg_batch_init(struct pg_batch *batch, uv_loop_t *loop, const char *sql, int64_t window_ms)
{
    *batch = (struct pg_batch){.sql = sql, .window_ms = window_ms};
    uv_timer_init(loop, &batch->window);
    batch->window.data = batch;
}

void pg_batch_send(struct pg_batch *batch, struct pg_call call, const char *json)
{
    size_t size = strlen(json) + 1;
    struct pg_batch_item *item = memory_allocate(sizeof *item + size);
    item->call = call;
    memcpy(item->json, json, size);
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->waiting[i]->call.owner == call.owner) {
            send_alone(batch->sql, item);
            return;
        }
    }
    batch->waiting[batch->count++] = item;
    send_if_due(batch);
}

void pg_batch_close(struct pg_batch *batch)
{
    batch->window_ms = 0;
    send_waiting(batch);
    uv_close((uv_handle_t *)&batch->window, NULL);
}
