/* A statement joins the queue. It leaves when a connection is idle and its turn has come, which
 * may be at once, or fails there after wait_ms.
 *
 * What would otherwise happen inside the caller's call (a refusal, the close) waits for the next
 * turn of the loop. So no callback can find the pool half changed, or pull it from under us. */
#include "ledger/pg/pool.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

#include "engine/base/memory.h"
#include "ledger/pg/hosts.h"
#include "ledger/pg/pool_connection.h"
#include "ledger/pg/queue.h"

enum {
    /* Each has a callback, and a whole queue may be due at once. */
    EXPIRIES_PER_TURN = 64
};

static const struct pg_reply OVERLOADED = {PG_OVERLOADED, NULL, "",
                                           "too many statements are waiting for the database", 0};
static const struct pg_reply WAITED = {PG_UNAVAILABLE, NULL, "",
                                       "no database connection came free in time", 0};
static const struct pg_reply CLOSING = {PG_UNAVAILABLE, NULL, "", "the database pool is closing",
                                        0};

struct pg_pool {
    struct pg_pool_options options;
    struct pg_hosts hosts;

    struct pg_queue queue;
    uv_timer_t wait_timer;
    struct pg_statements refused;
    uv_idle_t next_turn;

    bool closing;
    unsigned open_parts; /* connections and handles */
    void (*closed)(void *context);
    void *closed_context;

    struct pg_connection *connections[];
};

static struct pg_statement *pop(struct pg_statements *statements)
{
    struct pg_statement *statement = STAILQ_FIRST(statements);
    STAILQ_REMOVE_HEAD(statements, link);
    return statement;
}

static void on_error(void *context, const char *message)
{
    struct pg_pool *pool = context;
    if (!pool->closing && pool->options.on_error != NULL) {
        pool->options.on_error(pool->options.context, pool->options.name, message);
    }
}

static void on_notify(void *context, const char *payload)
{
    struct pg_pool *pool = context;
    if (!pool->closing && pool->options.on_notify != NULL) {
        pool->options.on_notify(pool->options.context, payload);
    }
}

static void finish(struct pg_pool *pool, struct pg_statement *statement,
                   const struct pg_reply *reply)
{
    if (reply->status != PG_OK) {
        on_error(pool, reply->message);
    }
    pg_statement_finish(statement, pool->closing ? &CLOSING : reply);
}

static uint64_t off_cpu_us(void)
{
    struct timespec cpu;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (uv_hrtime() - (uint64_t)cpu.tv_nsec) / 1000 - (uint64_t)cpu.tv_sec * 1000000;
}

/* From the first connection on, so that a quiet pool keeps one backend's caches warm. */
static void send_waiting(struct pg_pool *pool)
{
    for (unsigned i = 0; i < pool->options.connections && !pool->closing; i++) {
        struct pg_connection *connection = pool->connections[i];
        struct pg_statement *statement =
            pg_connection_is_idle(connection) ? pg_queue_take(&pool->queue) : NULL;
        if (statement != NULL) {
            statement->sent_us = statement->owner != PG_NODE ? off_cpu_us() : 0;
            pg_connection_send(connection, statement);
        }
    }
}

static void on_answer(void *context, struct pg_statement *statement, const struct pg_reply *reply)
{
    struct pg_pool *pool = context;
    struct pg_reply costed = *reply;
    if (statement->owner != PG_NODE) {
        uint64_t now_us = off_cpu_us();
        costed.cost_us = now_us > statement->sent_us ? now_us - statement->sent_us : 0;
    }
    pg_queue_ran(&pool->queue, statement, costed.cost_us);
    send_waiting(pool);
    finish(pool, statement, &costed);
}

static void on_idle(void *context)
{
    send_waiting(context);
}

/* The timer is never moved when a statement leaves the queue, so it may find nothing due. */
static void on_wait_timer(uv_timer_t *timer)
{
    struct pg_pool *pool = timer->data;
    for (int expired = 0; pool->queue.length > 0; expired++) {
        uint64_t now_ms = uv_now(timer->loop);
        uint64_t due_ms = TAILQ_FIRST(&pool->queue.by_age)->send_by_ms;
        if (due_ms > now_ms || expired == EXPIRIES_PER_TURN) {
            uv_timer_start(timer, on_wait_timer, due_ms > now_ms ? due_ms - now_ms : 1, 0);
            return;
        }
        finish(pool, pg_queue_drop_oldest(&pool->queue), &WAITED);
    }
}

static void enqueue(struct pg_pool *pool, struct pg_statement *statement)
{
    uv_update_time(pool->wait_timer.loop);
    statement->send_by_ms = uv_now(pool->wait_timer.loop) + pool->options.wait_ms;
    pg_queue_add(&pool->queue, statement);
    send_waiting(pool);
    if (pool->queue.length > 0 && !uv_is_active((uv_handle_t *)&pool->wait_timer)) {
        uv_timer_start(&pool->wait_timer, on_wait_timer, pool->options.wait_ms, 0);
    }
}

static void on_part_closed(void *context)
{
    struct pg_pool *pool = context;
    if (--pool->open_parts > 0) {
        return;
    }
    while (!STAILQ_EMPTY(&pool->refused)) {
        pg_statement_finish(pop(&pool->refused), &CLOSING);
    }
    void (*closed)(void *) = pool->closed;
    void *closed_context = pool->closed_context;
    pg_hosts_free(&pool->hosts);
    free(pool);
    if (closed != NULL) {
        closed(closed_context);
    }
}

static void on_handle_closed(uv_handle_t *handle)
{
    on_part_closed(handle->data);
}

static void close_parts(struct pg_pool *pool)
{
    uv_close((uv_handle_t *)&pool->wait_timer, on_handle_closed);
    uv_close((uv_handle_t *)&pool->next_turn, on_handle_closed);
    for (unsigned i = 0; i < pool->options.connections; i++) {
        struct pg_statement *statement = pg_connection_close(pool->connections[i]);
        if (statement != NULL) {
            pg_queue_ran(&pool->queue, statement, 0);
            pg_statement_finish(statement, &CLOSING);
        }
    }
    while (pool->queue.length > 0) {
        pg_statement_finish(pg_queue_drop_oldest(&pool->queue), &CLOSING);
    }
}

static void on_next_turn(uv_idle_t *idle)
{
    struct pg_pool *pool = idle->data;
    if (pool->closing) {
        close_parts(pool);
        return;
    }
    uv_idle_stop(idle);
    /* A caller that asks again from its callback waits a further turn, so sockets still get read.
     */
    struct pg_statements due = STAILQ_HEAD_INITIALIZER(due);
    STAILQ_CONCAT(&due, &pool->refused);
    while (!STAILQ_EMPTY(&due)) {
        finish(pool, pop(&due), &OVERLOADED);
    }
}

static void open_connections(struct pg_pool *pool, uv_loop_t *loop)
{
    for (unsigned i = 0; i < pool->options.connections; i++) {
        struct pg_connection_options options = {
            .hosts = &pool->hosts,
            .answer_ms = pool->options.answer_ms,
            .channel = i == 0 ? pool->options.channel : NULL,
            .on_idle = on_idle,
            .on_answer = on_answer,
            .on_notify = on_notify,
            .on_error = on_error,
            .on_closed = on_part_closed,
            .context = pool,
        };
        pool->connections[i] = pg_connection_open(loop, &options);
    }
}

struct pg_pool *pg_pool_open(uv_loop_t *loop, const struct pg_pool_options *options)
{
    assert(options->connections > 0 && options->queue_max > 0 && options->wait_ms > 0 &&
           options->answer_ms > 0);
    struct pg_pool *pool =
        memory_zeroed(1, sizeof *pool + options->connections * sizeof(struct pg_connection *));
    pool->options = *options;
    pool->options.url = NULL;
    pg_hosts_init(&pool->hosts, options->url, options->name);
    pool->hosts.real_money = options->real_money;
    pg_queue_init(&pool->queue, options->connections);
    STAILQ_INIT(&pool->refused);
    uv_timer_init(loop, &pool->wait_timer);
    pool->wait_timer.data = pool;
    uv_idle_init(loop, &pool->next_turn);
    pool->next_turn.data = pool;
    pool->open_parts = options->connections + 2;
    open_connections(pool, loop);
    return pool;
}

static void refuse(struct pg_pool *pool, const char *sql, pg_reply_fn done, void *context)
{
    struct pg_statement *statement = pg_statement_new(sql, NULL, 0, done, context);
    STAILQ_INSERT_TAIL(&pool->refused, statement, link);
    if (!pool->closing) {
        uv_idle_start(&pool->next_turn, on_next_turn);
    }
}

void pg_pool_query_for(struct pg_pool *pool, uint64_t owner, const char *sql,
                       const char *const *params, int count, pg_reply_fn done, void *context)
{
    if (pool->closing || !pg_queue_has_room(&pool->queue, owner, pool->options.queue_max)) {
        refuse(pool, sql, done, context);
        return;
    }
    struct pg_statement *statement = pg_statement_new(sql, params, count, done, context);
    statement->owner = owner;
    enqueue(pool, statement);
}

void pg_pool_query(struct pg_pool *pool, const char *sql, const char *const *params, int count,
                   pg_reply_fn done, void *context)
{
    pg_pool_query_for(pool, PG_NODE, sql, params, count, done, context);
}

size_t pg_pool_awaited(const struct pg_pool *pool, struct pollfd *sockets, size_t most)
{
    size_t count = 0;
    for (unsigned i = 0; i < pool->options.connections && count < most; i++) {
        int socket = pg_connection_awaited_socket(pool->connections[i]);
        if (socket >= 0) {
            sockets[count++] = (struct pollfd){.fd = socket, .events = POLLIN};
        }
    }
    return count;
}

void pg_pool_close(struct pg_pool *pool, void (*closed)(void *context), void *context)
{
    assert(!pool->closing);
    pool->closing = true;
    pool->closed = closed;
    pool->closed_context = context;
    uv_idle_start(&pool->next_turn, on_next_turn);
}
