/* The pool against a healthy server. */
#include "tests/integration/pg/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void parameters_are_copied_and_stay_text(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    char text[] = "'; DROP TABLE caf\u00e9; --";
    struct rig_reply reply;
    rig_send(rig, &reply, "SELECT $1::text, $2::text, $3::bigint + 1, $4::text",
             (const char *[]){text, NULL, "9007199254740992", ""}, 4);
    text[0] = 'x';
    rig_wait(rig, &reply.calls, 1);
    assert_string_equal(reply.text, "'; DROP TABLE caf\u00e9; --|(null)|9007199254740993|");
}

static void statements_larger_than_the_socket_get_through(void **state)
{
    enum {
        LARGE_BYTES = 8 << 20
    };
    struct rig *rig = *state;
    rig_open(rig);
    char *large = test_calloc(LARGE_BYTES + 1, 1);
    memset(large, 'x', LARGE_BYTES);
    struct rig_reply reply;
    rig_send(rig, &reply, "SELECT length($1), $1", (const char *[]){large}, 1);
    test_free(large);
    rig_wait(rig, &reply.calls, 1);
    assert_memory_equal(reply.text, "8388608|xxx", 11);
}

static void statements_run_in_order_and_are_prepared_once(void **state)
{
    enum {
        COUNT = 50
    };
    struct rig *rig = *state;
    rig_sql(rig, "CREATE SEQUENCE turn");
    rig_open(rig);
    struct rig_reply replies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        rig_send(rig, &replies[i], "SELECT nextval('turn')", NULL, 0);
    }
    rig_wait(rig, &rig->replies, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(replies[i].order, i + 1);
        assert_int_equal(strtol(replies[i].text, NULL, 10), i + 1);
    }
    rig_expect(rig, "SELECT count(*) FROM pg_prepared_statements", "2");
}

static void a_blocked_statement_holds_up_only_its_connection(void **state)
{
    struct rig *rig = *state;
    rig->options.connections = 2;
    rig_sql(rig, "SELECT pg_advisory_lock(1)");
    rig_open(rig);
    struct rig_reply blocked;
    rig_send(rig, &blocked, "SELECT pg_advisory_xact_lock(1)", NULL, 0);
    rig_expect(rig, "SELECT 1", "1");
    assert_int_equal(blocked.calls, 0);
    rig_sql(rig, "SELECT pg_advisory_unlock(1)");
    rig_wait(rig, &blocked.calls, 1);
    assert_int_equal(blocked.status, PG_OK);
}

static void a_rejection_quotes_no_data_and_keeps_the_connection(void **state)
{
    static const char insert[] = "INSERT INTO names VALUES ('secret')";
    struct rig *rig = *state;
    rig_open(rig);
    struct rig_reply backend = rig_ask(rig, "SELECT pg_backend_pid()");
    assert_string_equal(rig_ask(rig, insert).sqlstate, "42P01");
    rig_sql(rig, "CREATE TABLE names (name text PRIMARY KEY)");
    rig_expect(rig, insert, "");

    struct rig_reply reply = rig_ask(rig, insert);
    assert_int_equal(reply.status, PG_REJECTED);
    assert_string_equal(reply.sqlstate, "23505");
    assert_null(strstr(reply.text, "secret"));
    assert_string_equal(rig->last_error, reply.text);

    rig_send(rig, &reply, "SELECT $1::integer", (const char *[]){"a \"secret\"\n"}, 1);
    rig_wait(rig, &reply.calls, 1);
    assert_string_equal(reply.text, "invalid input syntax for type integer: \"...\"");
    rig_expect(rig, "SELECT pg_backend_pid()", backend.text);
}

static void rows_are_not_trusted_before_the_commit(void **state)
{
    struct rig *rig = *state;
    rig_sql(rig, "CREATE TABLE late (n integer UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    rig_open(rig);
    struct rig_reply reply = rig_ask(rig, "INSERT INTO late VALUES (1), (1) RETURNING n");
    assert_int_equal(reply.status, PG_REJECTED);
    assert_string_equal(reply.sqlstate, "23505");
    rig_expect(rig, "SELECT count(*) FROM late", "0");
}

static void errors_are_classified_by_sqlstate(void **state)
{
    static const char *const codes[] = {"08006", "40001", "40P01", "53100", "55P03",
                                        "57014", "58030", "XX000", "25006", "55000",
                                        "25001", "23514", "P0001"};
    enum {
        UNAVAILABLE_CODES = 9
    };
    struct rig *rig = *state;
    rig_sql(rig, "CREATE FUNCTION fail(code text) RETURNS void LANGUAGE plpgsql AS "
                 "$$BEGIN RAISE 'failed' USING ERRCODE = code; END$$");
    rig_open(rig);
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        struct rig_reply reply;
        rig_send(rig, &reply, "SELECT fail($1)", &codes[i], 1);
        rig_wait(rig, &reply.calls, 1);
        assert_string_equal(reply.sqlstate, codes[i]);
        assert_int_equal(reply.status, i < UNAVAILABLE_CODES ? PG_UNAVAILABLE : PG_REJECTED);
    }
}

static void the_servers_defaults_are_overridden(void **state)
{
    struct rig *rig = *state;
    char url[RIG_TEXT_SIZE];
    snprintf(
        url, sizeof url,
        "host=%s user=%s dbname=%s options='-c TimeZone=Asia/Tokyo -c client_min_messages=error"
        " -c default_transaction_isolation=serializable -c synchronous_commit=local'",
        database_socket_dir(rig->database), PQuser(rig_admin(rig)), PQdb(rig_admin(rig)));
    rig->options.url = url;
    rig_open(rig);
    rig_expect(rig,
               "SELECT string_agg(current_setting(name), ',') FROM unnest('{synchronous_commit,"
               "TimeZone,transaction_isolation,client_min_messages,client_encoding,jit,"
               "enable_seqscan,enable_hashjoin,enable_mergejoin,plan_cache_mode,statement_timeout,"
               "application_name}'::text[]) name",
               "on,UTC,read committed,warning,UTF8,off,off,off,off,force_generic_plan,27s,"
               "barricade test");
}

static void a_full_queue_refuses(void **state)
{
    struct rig *rig = *state;
    rig->options.queue_max = 2;
    rig_open(rig);
    rig_expect(rig, "SELECT 1", "1");
    struct rig_reply replies[4];
    for (int i = 0; i < 4; i++) {
        rig_send(rig, &replies[i], "SELECT 1", NULL, 0);
    }
    rig_wait(rig, &rig->replies, 5);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(replies[i].status, i < 3 ? PG_OK : PG_OVERLOADED);
    }
}

static void notifications_arrive_once_and_a_gap_is_signalled(void **state)
{
    struct rig *rig = *state;
    rig->options.channel = "Lobby \"news\"";
    rig->options.connections = 2;
    rig_open(rig);
    rig_wait(rig, &rig->notifications, 1);
    rig_sql(rig, "SELECT pg_notify('Lobby \"news\"', 'outside')");
    rig_wait(rig, &rig->notifications, 2);
    rig_expect(rig, "SELECT pg_notify('Lobby \"news\"', 'inside')", "");
    rig_wait(rig, &rig->notifications, 3);
    rig_sql(rig, "SELECT pg_terminate_backend(pid) FROM " RIG_BACKENDS);
    rig_wait(rig, &rig->notifications, 4);
    rig_sql(rig, "SELECT pg_notify('Lobby \"news\"', 'again')");
    rig_wait(rig, &rig->notifications, 5);
    assert_string_equal(rig->heard, "(start) outside inside (start) again ");
}

static void ask_again(void *context, const struct pg_reply *reply)
{
    struct rig_reply *late = context;
    assert_int_equal(reply->status, PG_UNAVAILABLE);
    rig_send(late->rig, late, "SELECT 1", NULL, 0);
}

static void closing_fails_all_that_is_pending(void **state)
{
    struct rig *rig = *state;
    rig->options.queue_max = 2;
    rig_open(rig);
    rig_expect(rig, "SELECT 1", "1");
    struct rig_reply replies[4] = {[3] = {.rig = rig}};
    rig_send(rig, &replies[0], "SELECT 1", NULL, 0);
    rig_send(rig, &replies[1], "SELECT 1", NULL, 0);
    pg_pool_query(rig->pool, "SELECT 1", NULL, 0, ask_again, &replies[3]);
    rig_send(rig, &replies[2], "SELECT 1", NULL, 0);
    rig_close(rig);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(replies[i].calls, 1);
        assert_int_equal(replies[i].status, PG_UNAVAILABLE);
    }
}

static void close_pool(void *context, const struct pg_reply *reply)
{
    struct rig *rig = context;
    assert_int_equal(reply->status, PG_OK);
    pg_pool_close(rig->pool, NULL, NULL);
    rig->pool = NULL;
}

static void a_callback_may_close_the_pool(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    pg_pool_query(rig->pool, "SELECT 1", NULL, 0, close_pool, rig);
    assert_int_equal(rig_ask(rig, "SELECT 2").status, PG_UNAVAILABLE);
}

static void closing_is_clean_at_each_step_of_connecting(void **state)
{
    struct rig *rig = *state;
    rig->options.channel = "news";
    for (int turns = 0; rig->notifications == 0; turns++) {
        assert_true(turns < 1000);
        rig_open(rig);
        for (int i = 0; i < turns; i++) {
            uv_run(&rig->loop, UV_RUN_ONCE);
        }
        rig_close(rig);
    }
    assert_int_equal(rig->errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(parameters_are_copied_and_stay_text),
        RIG_TEST(statements_larger_than_the_socket_get_through),
        RIG_TEST(statements_run_in_order_and_are_prepared_once),
        RIG_TEST(a_blocked_statement_holds_up_only_its_connection),
        RIG_TEST(a_rejection_quotes_no_data_and_keeps_the_connection),
        RIG_TEST(rows_are_not_trusted_before_the_commit),
        RIG_TEST(errors_are_classified_by_sqlstate),
        RIG_TEST(the_servers_defaults_are_overridden),
        RIG_TEST(a_full_queue_refuses),
        RIG_TEST(notifications_arrive_once_and_a_gap_is_signalled),
        RIG_TEST(closing_fails_all_that_is_pending),
        RIG_TEST(a_callback_may_close_the_pool),
        RIG_TEST(closing_is_clean_at_each_step_of_connecting),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
