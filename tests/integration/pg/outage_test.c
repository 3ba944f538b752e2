/* The pool against a server in trouble. */
#include "tests/integration/pg/rig.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/pg/setup.h"

enum {
    SHORT_ANSWER_MS = 1500
};

static pid_t backend_of(struct rig *rig)
{
    struct rig_reply reply = rig_ask(rig, "SELECT pg_backend_pid()");
    assert_int_equal(reply.status, PG_OK);
    pid_t pid = (pid_t)strtol(reply.text, NULL, 10);
    assert_true(pid > 1);
    return pid;
}

static void an_idle_connection_notices_its_death(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    pid_t first = backend_of(rig);
    rig_sql(rig, "SELECT pg_terminate_backend(pid) FROM " RIG_BACKENDS);
    rig_wait(rig, &rig->errors, 1);
    assert_int_not_equal(backend_of(rig), first);
}

static void a_death_fails_only_the_statement_in_flight(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    struct rig_reply in_flight;
    struct rig_reply queued;
    rig_send(rig, &in_flight, "SELECT pg_sleep(20)", NULL, 0);
    rig_send(rig, &queued, "SELECT 1", NULL, 0);
    rig_await_row(rig, "SELECT pg_terminate_backend(pid) FROM " RIG_BACKENDS
                       " AND wait_event = 'PgSleep'");
    rig_wait(rig, &rig->replies, 2);
    assert_int_equal(in_flight.status, PG_UNAVAILABLE);
    assert_string_equal(in_flight.sqlstate, "57P01");
    assert_int_equal(queued.status, PG_OK);
}

static void a_send_to_a_dead_server_fails_later_and_a_restart_heals(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    rig_expect(rig, "SELECT 1", "1");
    database_kill(rig->database);
    assert_int_equal(rig_ask(rig, "SELECT 1").status, PG_UNAVAILABLE);

    struct rig_reply queued;
    rig_send(rig, &queued, "SELECT 1", NULL, 0);
    rig_wait(rig, &rig->errors, 4);
    database_start(rig->database);
    rig_wait(rig, &queued.calls, 1);
    assert_int_equal(queued.status, PG_OK);
}

static void a_statement_that_waits_too_long_is_never_sent(void **state)
{
    struct rig *rig = *state;
    rig_sql(rig, "CREATE TABLE sent ()");
    database_stop(rig->database);
    rig->options.wait_ms = 100;
    rig->options.channel = "news";
    rig_open(rig);
    assert_int_equal(rig_ask(rig, "INSERT INTO sent DEFAULT VALUES").status, PG_UNAVAILABLE);
    assert_int_equal(rig_ask(rig, "INSERT INTO sent DEFAULT VALUES").status, PG_UNAVAILABLE);
    database_start(rig->database);
    rig_wait(rig, &rig->notifications, 1);
    rig_expect(rig, "SELECT count(*) FROM sent", "0");
}

static void a_frozen_backend_is_left_behind(void **state)
{
    struct rig *rig = *state;
    rig->options.answer_ms = SHORT_ANSWER_MS;
    rig_open(rig);
    pid_t frozen = backend_of(rig);
    assert_int_equal(kill(frozen, SIGSTOP), 0);
    struct rig_reply reply = rig_ask(rig, "SELECT 1");
    assert_int_equal(kill(frozen, SIGCONT), 0);
    assert_int_equal(reply.status, PG_UNAVAILABLE);
    assert_string_equal(reply.text, "the database did not answer in time");
    assert_int_not_equal(backend_of(rig), frozen);
}

static void our_own_stall_is_not_blamed_on_the_server(void **state)
{
    static const char sql[] = "SELECT nextval('turn')";
    struct rig *rig = *state;
    rig_sql(rig, "CREATE SEQUENCE turn");
    rig->options.answer_ms = SHORT_ANSWER_MS;
    rig_open(rig);
    rig_expect(rig, sql, "1");
    struct rig_reply reply;
    rig_send(rig, &reply, sql, NULL, 0);
    rig_stall_until_row(rig, "SELECT FROM turn, " RIG_BACKENDS " AND state = 'idle' AND "
                             "last_value = 2 AND state_change < now() - interval '1600 ms'");
    rig_wait(rig, &reply.calls, 1);
    assert_string_equal(reply.text, "2");
}

static void a_server_gone_read_only_is_dialed_again(void **state)
{
    struct rig *rig = *state;
    rig_sql(rig, "CREATE TABLE notes ()");
    rig_open(rig);
    rig_expect(rig, "SET default_transaction_read_only = on", "");
    struct rig_reply reply = rig_ask(rig, "INSERT INTO notes DEFAULT VALUES");
    assert_int_equal(reply.status, PG_UNAVAILABLE);
    assert_string_equal(reply.sqlstate, "25006");
    rig_expect(rig, "INSERT INTO notes DEFAULT VALUES", "");
}

static void a_statement_outdated_by_a_migration_is_prepared_again(void **state)
{
    static const char sql[] = "SELECT * FROM notes";
    struct rig *rig = *state;
    rig_sql(rig, "CREATE TABLE notes AS SELECT 1 AS a");
    rig_open(rig);
    rig_expect(rig, sql, "1");
    rig_sql(rig, "ALTER TABLE notes ADD b integer DEFAULT 2");
    assert_int_equal(rig_ask(rig, sql).status, PG_UNAVAILABLE);
    rig_expect(rig, sql, "1|2");
}

static void an_open_transaction_is_never_called_committed(void **state)
{
    struct rig *rig = *state;
    rig_open(rig);
    assert_int_equal(rig_ask(rig, "BEGIN").status, PG_UNAVAILABLE);
    assert_int_equal(rig_ask(rig, "COPY (SELECT 1) TO STDOUT").status, PG_UNAVAILABLE);
    rig_expect(rig, "SELECT 1", "1");
}

static void a_commit_that_the_standby_never_saw_is_no_success(void **state)
{
    struct rig *rig = *state;
    rig_sql(rig, "CREATE TABLE notes ()");
    rig_sql(rig, "ALTER SYSTEM SET synchronous_standby_names = 'absent'");
    database_restart(rig->database);
    rig_open(rig);
    struct rig_reply reply;
    rig_send(rig, &reply, "INSERT INTO notes DEFAULT VALUES", NULL, 0);
    rig_await_row(rig,
                  "SELECT pg_cancel_backend(pid) FROM " RIG_BACKENDS " AND wait_event = 'SyncRep'");
    rig_wait(rig, &reply.calls, 1);
    struct rig_reply count = rig_ask(rig, "SELECT count(*) FROM notes");
    rig_sql(rig, "ALTER SYSTEM RESET synchronous_standby_names");
    database_restart(rig->database);
    assert_int_equal(reply.status, PG_UNAVAILABLE);
    assert_string_equal(count.text, "1");
}

/* No test can stall the disk, so a temporary view stands in for the server's own. Where the server
 * lists its events, their names are taken from there. */
static void a_predecessor_that_waits_for_the_disk_is_not_replaced(void **state)
{
    struct rig *rig = *state;
    PGconn *admin = rig_admin(rig);
    struct pg_error error;
    PGresult *events = pg_session_query(
        admin,
        PQserverVersion(admin) >= 170000
            ? "SELECT name FROM pg_wait_events WHERE name ILIKE ANY ('{SyncRep,WALSync,WALWrite}')"
            : "SELECT unnest('{SyncRep,WALSync,WALWrite,WalSync,WalWrite}'::text[])",
        NULL, 0, &error);
    assert_in_range(PQntuples(events), 4, 5);
    char *setup = pg_setup_pooled(admin, RIG_PATIENCE_MS, NULL, 7, false);
    for (int i = 0; i <= PQntuples(events); i++) {
        bool stuck = i < PQntuples(events);
        char *view = memory_printf(
            "CREATE OR REPLACE TEMP VIEW pg_stat_activity (pid, wait_event) AS SELECT 7, '%s'",
            stuck ? pg_text(events, i, 0) : "ClientRead");
        rig_sql(rig, view);
        free(view);
        assert_int_equal(pg_session_run(admin, setup, &error), !stuck);
        assert_true(!stuck || strstr(error.text, "an earlier commit is still waiting") != NULL);
    }
    free(setup);
    PQclear(events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_idle_connection_notices_its_death),
        RIG_TEST(a_death_fails_only_the_statement_in_flight),
        RIG_TEST(a_send_to_a_dead_server_fails_later_and_a_restart_heals),
        RIG_TEST(a_statement_that_waits_too_long_is_never_sent),
        RIG_TEST(a_frozen_backend_is_left_behind),
        RIG_TEST(our_own_stall_is_not_blamed_on_the_server),
        RIG_TEST(a_server_gone_read_only_is_dialed_again),
        RIG_TEST(a_statement_outdated_by_a_migration_is_prepared_again),
        RIG_TEST(an_open_transaction_is_never_called_committed),
        RIG_TEST(a_commit_that_the_standby_never_saw_is_no_success),
        RIG_TEST(a_predecessor_that_waits_for_the_disk_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
