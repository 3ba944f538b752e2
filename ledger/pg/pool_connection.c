/* The happy path: CONNECTING, SETTING_UP, IDLE, and then for each statement PREPARING (its first
 * time only), EXECUTING and IDLE again.
 *
 * A statement's error ends in IDLE too. Anything that puts the connection itself in doubt (a lost
 * socket, silence, a demoted server) ends in fail_connection, which fails the statement and
 * reconnects. */
#include "ledger/pg/pool_connection.h"

#include <assert.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "ledger/pg/connect.h"
#include "ledger/pg/result.h"
#include "ledger/pg/setup.h"

/* The statements prepared on one connection, by the address of their SQL. NULL is the empty set. */

#define uthash_fatal(message) abort()
#include <uthash.h>

#include "engine/base/memory.h"

enum {
    NAME_SIZE = 24
};

struct pg_prepared {
    const char *sql;
    char name[NAME_SIZE];
    UT_hash_handle hh;
};

static struct pg_prepared *entry_of(struct pg_prepared *set, const char *sql)
{
    struct pg_prepared *entry = NULL;
    HASH_FIND_PTR(set, &sql, entry);
    return entry;
}

/* The statement's name on the server, or NULL. */
static const char *pg_prepared_find(struct pg_prepared *set, const char *sql)
{
    struct pg_prepared *entry = entry_of(set, sql);
    return entry != NULL ? entry->name : NULL;
}

/* Returns a name that no other connection has either, so that a pooler which begins to share
 * backends under a running node can never run one statement for another. */
static const char *pg_prepared_add(struct pg_prepared **set, const char *sql)
{
    struct pg_prepared *entry = memory_zeroed(1, sizeof *entry);
    entry->sql = sql;
    snprintf(entry->name, sizeof entry->name, "s%" PRIx64, random_number());
    HASH_ADD_PTR(*set, sql, entry);
    return entry->name;
}

/* Takes back the latest pg_prepared_add, when the server has refused the statement. */
static void pg_prepared_remove(struct pg_prepared **set, const char *sql)
{
    struct pg_prepared *entry = entry_of(*set, sql);
    assert(entry != NULL && entry->hh.next == NULL);
    HASH_DEL(*set, entry);
    free(entry);
}

static void pg_prepared_clear(struct pg_prepared **set)
{
    struct pg_prepared *entry = *set;
    HASH_CLEAR(hh, *set);
    while (entry != NULL) {
        struct pg_prepared *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}

enum {
    BACKOFF_FIRST_MS = 25,
    BACKOFF_MAX_MS = 250,
    GRACE_MS = 250, /* to read an answer that was waiting at its deadline */
    GRACES_MAX = 4,
};

enum state {
    CONNECTING,
    SETTING_UP,
    IDLE,
    PREPARING,
    EXECUTING,
    BROKEN, /* a send failed, and the timer is about to hang up */
};

struct pg_connection {
    struct pg_connection_options options;
    enum state state;
    struct pg_connector connector;
    uint64_t backoff_ms;

    PGconn *server;
    int backend_pid; /* the last one that was set up */
    struct pg_poll poll;
    struct pg_prepared *prepared;

    struct pg_statement *statement;
    PGresult *result; /* the first failure, or else the latest success */
    bool unreplicated;
    uv_timer_t timer;
    uint64_t answer_by_ms;
    int graces;
};

static void on_ready(uv_poll_t *poll, int status, int events);
static void on_timer(uv_timer_t *timer);

static bool awaits_answer(const struct pg_connection *connection)
{
    enum state state = connection->state;
    return state == SETTING_UP || state == PREPARING || state == EXECUTING;
}

static PGresult *take_result(struct pg_connection *connection)
{
    PGresult *result = connection->result;
    connection->result = NULL;
    return result;
}

static struct pg_statement *take_statement(struct pg_connection *connection)
{
    struct pg_statement *statement = connection->statement;
    connection->statement = NULL;
    return statement;
}

static void disconnect(struct pg_connection *connection)
{
    uv_timer_stop(&connection->timer);
    pg_poll_drop(&connection->poll);
    pg_prepared_clear(&connection->prepared);
    PQfinish(connection->server);
    connection->server = NULL;
    connection->state = CONNECTING;
}

/* The first attempt after a working connection starts at once. */
static void start_connecting(struct pg_connection *connection)
{
    pg_connector_start(&connection->connector, connection->backoff_ms);
    uint64_t next_ms = connection->backoff_ms == 0 ? BACKOFF_FIRST_MS : 2 * connection->backoff_ms;
    connection->backoff_ms = next_ms < BACKOFF_MAX_MS ? next_ms : BACKOFF_MAX_MS;
}

/* With no `reason`, the server's or libpq's is given. */
static void fail_connection(struct pg_connection *connection, const char *reason)
{
    const struct pg_connection_options *options = &connection->options;
    PGresult *result = take_result(connection);
    struct pg_statement *statement = take_statement(connection);
    struct pg_error error;
    pg_error_describe(&error, connection->server, result);
    struct pg_reply reply = {
        .status = PG_UNAVAILABLE,
        .sqlstate = pg_result_sqlstate(result),
        .message = reason != NULL ? reason : error.text,
    };
    disconnect(connection);
    start_connecting(connection);
    if (statement != NULL) {
        options->on_answer(options->context, statement, &reply);
    } else {
        options->on_error(options->context, reply.message);
    }
    PQclear(result);
}

/* The socket is always polled for reading, which is how an idle connection learns of its death. */
static bool flush(struct pg_connection *connection)
{
    int unsent = PQflush(connection->server);
    int events = unsent > 0 ? UV_READABLE | UV_WRITABLE : UV_READABLE;
    return unsent >= 0 && pg_poll_set(&connection->poll, connection->timer.loop,
                                      PQsocket(connection->server), events, on_ready, connection);
}

/* `sent` is what a PQsend function returned. */
static void await_answer(struct pg_connection *connection, enum state state, int sent)
{
    if (sent == 0 || !flush(connection)) {
        connection->state = BROKEN;
        pg_poll_drop(&connection->poll);
        uv_timer_start(&connection->timer, on_timer, 0, 0);
        return;
    }
    connection->state = state;
    connection->unreplicated = false;
    connection->graces = 0;
    uv_update_time(connection->timer.loop);
    connection->answer_by_ms = uv_now(connection->timer.loop) + connection->options.answer_ms;
    /* A timer left from an earlier statement fires early and is set again: cheaper than moving it
     * for every statement. */
    if (!uv_is_active((uv_handle_t *)&connection->timer)) {
        uv_timer_start(&connection->timer, on_timer, connection->options.answer_ms, 0);
    }
}

static void prepare_or_execute(struct pg_connection *connection)
{
    const struct pg_statement *statement = connection->statement;
    const char *name = pg_prepared_find(connection->prepared, statement->sql);
    if (name == NULL) {
        name = pg_prepared_add(&connection->prepared, statement->sql);
        await_answer(connection, PREPARING,
                     PQsendPrepare(connection->server, name, statement->sql, 0, NULL));
    } else {
        await_answer(connection, EXECUTING,
                     PQsendQueryPrepared(connection->server, name, statement->count,
                                         statement->params, NULL, NULL, 0));
    }
}

static void finish_setup(struct pg_connection *connection)
{
    const struct pg_connection_options *options = &connection->options;
    connection->backend_pid = (int)pg_int(connection->result, 0, 0);
    PQclear(take_result(connection));
    connection->state = IDLE;
    connection->backoff_ms = 0;
    options->on_idle(options->context);
    if (options->channel != NULL) {
        options->on_notify(options->context, NULL);
    }
}

static void finish_statement(struct pg_connection *connection)
{
    const struct pg_connection_options *options = &connection->options;
    PGresult *result = take_result(connection);
    struct pg_statement *statement = take_statement(connection);
    struct pg_error error;
    struct pg_reply reply = {.status = PG_OK, .rows = result, .sqlstate = "", .message = ""};
    if (connection->unreplicated) {
        reply = (struct pg_reply){PG_UNAVAILABLE, NULL, "", PG_UNREPLICATED_MESSAGE, 0};
    } else if (!pg_result_succeeded(result)) {
        pg_error_describe(&error, connection->server, result);
        reply = (struct pg_reply){pg_failure_status(result), NULL, pg_result_sqlstate(result),
                                  error.text, 0};
    }
    if (connection->state == PREPARING) {
        pg_prepared_remove(&connection->prepared, statement->sql);
    }
    /* The next statement goes out first, so that the server works while the callback does. */
    connection->state = IDLE;
    options->on_idle(options->context);
    options->on_answer(options->context, statement, &reply);
    PQclear(result);
}

/* Runs once the server is ready for more. Until then a commit can still fail, rows or no rows. */
static void finish_round_trip(struct pg_connection *connection)
{
    bool failed = !pg_result_succeeded(connection->result);
    if (failed &&
        (connection->state == SETTING_UP || pg_failure_needs_reconnect(connection->result))) {
        fail_connection(connection, NULL);
    } else if (PQtransactionStatus(connection->server) != PQTRANS_IDLE) {
        fail_connection(connection, "the statement did not end its transaction");
    } else if (connection->state == SETTING_UP) {
        finish_setup(connection);
    } else if (connection->state == PREPARING && !failed) {
        PQclear(take_result(connection));
        prepare_or_execute(connection);
    } else {
        finish_statement(connection);
    }
}

static void keep_result(struct pg_connection *connection, PGresult *result)
{
    if (connection->result != NULL && !pg_result_succeeded(connection->result)) {
        PQclear(result);
    } else {
        PQclear(connection->result);
        connection->result = result;
    }
}

static void read_results(struct pg_connection *connection)
{
    while (awaits_answer(connection) && !PQisBusy(connection->server)) {
        PGresult *result = PQgetResult(connection->server);
        if (result == NULL) {
            finish_round_trip(connection);
            return;
        }
        ExecStatusType status = PQresultStatus(result);
        keep_result(connection, result);
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
            fail_connection(connection, "a pool cannot run COPY");
        }
    }
}

static void read_notifications(struct pg_connection *connection)
{
    while (connection->server != NULL && connection->state != SETTING_UP) {
        PGnotify *notification = PQnotifies(connection->server);
        if (notification == NULL) {
            return;
        }
        connection->options.on_notify(connection->options.context, notification->extra);
        PQfreemem(notification);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)events;
    struct pg_connection *connection = poll->data;
    bool sending = (connection->poll.events & UV_WRITABLE) != 0;
    /* libuv has stopped polling if `status` is an error. */
    if (!PQconsumeInput(connection->server) || status < 0 || (sending && !flush(connection))) {
        fail_connection(connection, NULL);
        return;
    }
    read_results(connection);
    read_notifications(connection);
}

static bool socket_is_ready(const struct pg_connection *connection)
{
    bool sending = (connection->poll.events & UV_WRITABLE) != 0;
    struct pollfd socket = {
        .fd = PQsocket(connection->server),
        .events = sending ? POLLIN | POLLOUT : POLLIN,
    };
    return poll(&socket, 1, 0) != 0;
}

/* Timers run before sockets are read, so after a stall of ours the answer may be here already. */
static void check_deadline(struct pg_connection *connection)
{
    uint64_t now_ms = uv_now(connection->timer.loop);
    if (now_ms < connection->answer_by_ms) {
        uv_timer_start(&connection->timer, on_timer, connection->answer_by_ms - now_ms, 0);
    } else if (connection->graces < GRACES_MAX && socket_is_ready(connection)) {
        connection->graces++;
        uv_timer_start(&connection->timer, on_timer, GRACE_MS, 0);
    } else {
        fail_connection(connection, "the database did not answer in time");
    }
}

static void on_timer(uv_timer_t *timer)
{
    struct pg_connection *connection = timer->data;
    if (connection->state == BROKEN) {
        fail_connection(connection, NULL);
    } else if (awaits_answer(connection)) {
        check_deadline(connection);
    }
}

static void on_connected(void *context, PGconn *server, const char *message)
{
    struct pg_connection *connection = context;
    const struct pg_connection_options *options = &connection->options;
    if (server == NULL) {
        options->on_error(options->context, message);
        start_connecting(connection);
        return;
    }
    connection->server = server;
    pg_notices_capture(server, &connection->unreplicated);
    char *sql = pg_setup_pooled(server, options->answer_ms, options->channel,
                                connection->backend_pid, options->hosts->real_money);
    await_answer(connection, SETTING_UP,
                 PQsetnonblocking(server, 1) == 0 && PQsendQuery(server, sql));
    free(sql);
}

struct pg_connection *pg_connection_open(uv_loop_t *loop,
                                         const struct pg_connection_options *options)
{
    struct pg_connection *connection = memory_allocate(sizeof *connection);
    *connection = (struct pg_connection){.options = *options, .state = CONNECTING};
    uv_timer_init(loop, &connection->timer);
    connection->timer.data = connection;
    pg_connector_init(&connection->connector, loop, options->hosts, on_connected, connection);
    start_connecting(connection);
    return connection;
}

int pg_connection_awaited_socket(const struct pg_connection *connection)
{
    return awaits_answer(connection) ? PQsocket(connection->server) : -1;
}

bool pg_connection_is_idle(const struct pg_connection *connection)
{
    return connection->state == IDLE;
}

void pg_connection_send(struct pg_connection *connection, struct pg_statement *statement)
{
    assert(connection->state == IDLE);
    connection->statement = statement;
    prepare_or_execute(connection);
}

static void on_timer_closed(uv_handle_t *handle)
{
    struct pg_connection *connection = handle->data;
    struct pg_connection_options options = connection->options;
    free(connection);
    options.on_closed(options.context);
}

static void on_connector_closed(void *context)
{
    struct pg_connection *connection = context;
    uv_close((uv_handle_t *)&connection->timer, on_timer_closed);
}

struct pg_statement *pg_connection_close(struct pg_connection *connection)
{
    disconnect(connection);
    PQclear(take_result(connection));
    pg_connector_close(&connection->connector, on_connector_closed);
    return take_statement(connection);
}
