#include "tests/integration/pg/rig.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICK_MS = 10
};

static void append(char text[RIG_TEXT_SIZE], const char *first, const char *second)
{
    size_t length = strlen(text);
    snprintf(text + length, RIG_TEXT_SIZE - length, "%s%s", first, second);
}

static void on_notify(void *context, const char *payload)
{
    struct rig *rig = context;
    rig->notifications++;
    append(rig->heard, payload != NULL ? payload : "(start)", " ");
}

static void on_error(void *context, const char *pool_name, const char *message)
{
    struct rig *rig = context;
    assert_string_equal(pool_name, "test");
    rig->errors++;
    snprintf(rig->last_error, sizeof rig->last_error, "%s", message);
}

/* Only wakes the loop, so that a wait can check its bound. */
static void on_tick(uv_timer_t *timer)
{
    (void)timer;
}

int rig_setup(void **state)
{
    struct rig *rig = calloc(1, sizeof *rig);
    if (rig == NULL) {
        abort();
    }
    signal(SIGPIPE, SIG_IGN);
    rig->database = *state;
    rig->options = (struct pg_pool_options){
        .url = database_create_empty(rig->database),
        .name = "test",
        .connections = 1,
        .queue_max = 64,
        .wait_ms = RIG_PATIENCE_MS,
        .answer_ms = RIG_PATIENCE_MS,
        .on_notify = on_notify,
        .on_error = on_error,
        .context = rig,
    };
    uv_loop_init(&rig->loop);
    uv_timer_init(&rig->loop, &rig->tick);
    uv_timer_start(&rig->tick, on_tick, TICK_MS, TICK_MS);
    *state = rig;
    return 0;
}

int rig_teardown(void **state)
{
    struct rig *rig = *state;
    if (rig->pool != NULL) {
        rig_close(rig);
    }
    uv_close((uv_handle_t *)&rig->tick, NULL);
    uv_run(&rig->loop, UV_RUN_DEFAULT);
    int status = uv_loop_close(&rig->loop);
    PQfinish(rig->admin);
    free(rig);
    return status;
}

void rig_open(struct rig *rig)
{
    rig->pool = pg_pool_open(&rig->loop, &rig->options);
}

static void on_closed(void *context)
{
    struct rig *rig = context;
    rig->pool = NULL;
    rig->closes++;
}

void rig_close(struct rig *rig)
{
    int closes = rig->closes;
    int replies = rig->replies;
    pg_pool_close(rig->pool, on_closed, rig);
    assert_int_equal(rig->closes + rig->replies, closes + replies);
    rig_wait(rig, &rig->closes, closes + 1);
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / 1000000;
}

void rig_wait(struct rig *rig, const int *counter, int value)
{
    uint64_t deadline_ms = now_ms() + RIG_PATIENCE_MS;
    while (*counter < value) {
        assert_true(now_ms() < deadline_ms);
        uv_run(&rig->loop, UV_RUN_ONCE);
    }
}

static void on_reply(void *context, const struct pg_reply *reply)
{
    struct rig_reply *copy = context;
    assert_int_equal(++copy->calls, 1);
    assert_int_equal(reply->rows != NULL, reply->status == PG_OK);
    assert_int_equal(reply->message[0] == '\0', reply->status == PG_OK);
    copy->order = ++copy->rig->replies;
    copy->status = reply->status;
    snprintf(copy->sqlstate, sizeof copy->sqlstate, "%s", reply->sqlstate);
    append(copy->text, reply->message, "");
    for (int i = 0; PQntuples(reply->rows) > 0 && i < PQnfields(reply->rows); i++) {
        append(copy->text, i > 0 ? "|" : "",
               PQgetisnull(reply->rows, 0, i) ? "(null)" : PQgetvalue(reply->rows, 0, i));
    }
}

void rig_send(struct rig *rig, struct rig_reply *reply, const char *sql, const char *const *params,
              int count)
{
    *reply = (struct rig_reply){.rig = rig};
    int callbacks = rig->replies + rig->errors;
    pg_pool_query(rig->pool, sql, params, count, on_reply, reply);
    assert_int_equal(rig->replies + rig->errors, callbacks);
}

struct rig_reply rig_ask(struct rig *rig, const char *sql)
{
    struct rig_reply reply;
    rig_send(rig, &reply, sql, NULL, 0);
    rig_wait(rig, &reply.calls, 1);
    return reply;
}

void rig_expect(struct rig *rig, const char *sql, const char *row)
{
    struct rig_reply reply = rig_ask(rig, sql);
    assert_string_equal(reply.text, row);
    assert_int_equal(reply.status, PG_OK);
}

/* A test may have restarted the server since the last call. */
PGconn *rig_admin(struct rig *rig)
{
    struct pg_error error;
    if (rig->admin == NULL || !pg_session_run(rig->admin, "", &error)) {
        PQfinish(rig->admin);
        rig->admin = database_connect(rig->database);
    }
    return rig->admin;
}

void rig_sql(struct rig *rig, const char *sql)
{
    struct pg_error error;
    if (!pg_session_run(rig_admin(rig), sql, &error)) {
        fail_msg("%s", error.text);
    }
}

static bool has_row(struct rig *rig, const char *sql, uint64_t deadline_ms)
{
    assert_true(now_ms() < deadline_ms);
    struct pg_error error;
    PGresult *rows = pg_session_query(rig_admin(rig), sql, NULL, 0, &error);
    assert_non_null(rows);
    bool found = PQntuples(rows) > 0;
    PQclear(rows);
    return found;
}

void rig_await_row(struct rig *rig, const char *sql)
{
    uint64_t deadline_ms = now_ms() + RIG_PATIENCE_MS;
    while (!has_row(rig, sql, deadline_ms)) {
        uv_run(&rig->loop, UV_RUN_ONCE);
    }
}

void rig_stall_until_row(struct rig *rig, const char *sql)
{
    uint64_t deadline_ms = now_ms() + RIG_PATIENCE_MS;
    while (!has_row(rig, sql, deadline_ms)) {
        uv_sleep(TICK_MS);
    }
}
