#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "ops/devdb/devdb.h"
#include "tests/integration/support/await.h"
#include "tests/integration/support/scratch.h"

enum {
    NOBODY = 65534
};

struct text {
    char text[512];
};

static struct text inside(const char *dir, const char *name)
{
    struct text path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", dir, name) < (int)sizeof path.text);
    return path;
}

static struct devdb *open_cluster(const char *dir)
{
    struct pg_error error;
    struct devdb *cluster = devdb_open(dir, &error);
    if (cluster == NULL) {
        fail_msg("%s", error.text);
    }
    return cluster;
}

static PGconn *connect_to(const struct devdb *cluster)
{
    struct pg_error error;
    struct devdb_url url = devdb_url(cluster, DEVDB_DATABASE);
    PGconn *connection = pg_session_open(url.text, &error);
    if (connection == NULL) {
        fail_msg("%s", error.text);
    }
    return connection;
}

static void expect_answer(const struct devdb *cluster, const char *sql, const char *answer)
{
    PGconn *connection = connect_to(cluster);
    PGresult *result = PQexec(connection, sql);
    assert_int_equal(PQresultStatus(result), PGRES_TUPLES_OK);
    assert_string_equal(PQgetvalue(result, 0, 0), answer);
    PQclear(result);
    PQfinish(connection);
}

static void remember(const struct devdb *cluster, const char *word)
{
    char sql[128];
    snprintf(sql, sizeof sql,
             "DROP TABLE IF EXISTS kept; CREATE TABLE kept AS SELECT '%s'; TABLE kept", word);
    expect_answer(cluster, sql, word);
}

static bool exists(const char *dir, const char *name)
{
    return access(inside(dir, name).text, F_OK) == 0;
}

static pid_t read_server_pid(const char *dir)
{
    char line[32];
    FILE *file = fopen(inside(dir, "postgres/data/postmaster.pid").text, "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return (pid_t)strtol(line, NULL, 10);
}

/* Orphans come to this process, which reaps none: just what a container without an init does. */
static bool is_zombie(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == pid;
}

/* Forks a process that opens `dir`, then stops itself and so holds it. */
static pid_t fork_owner(const char *dir)
{
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        struct pg_error error;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (devdb_open(dir, &error) != NULL) {
            raise(SIGSTOP);
        }
        _exit(EXIT_FAILURE);
    }
    return pid;
}

static pid_t start_owner(const char *dir)
{
    pid_t pid = fork_owner(dir);
    int status = 0;
    assert_int_equal(waitpid(pid, &status, WUNTRACED), pid);
    assert_true(WIFSTOPPED(status));
    return pid;
}

static void is_private_and_durable(void **state)
{
    struct devdb *cluster = open_cluster(*state);
    expect_answer(cluster,
                  "SELECT string_agg(setting, ',' ORDER BY name) FROM pg_settings WHERE name IN "
                  "('fsync', 'listen_addresses', 'server_encoding', 'synchronous_commit')",
                  "on,,UTF8,on");
    expect_answer(cluster, "SELECT min(datcollate) FROM pg_database", "C");
    const char *private[] = {".", "postgres", "postgres/.s.PGSQL.5432"};
    for (size_t i = 0; i < sizeof private / sizeof private[0]; i++) {
        struct stat status;
        assert_int_equal(stat(inside(*state, private[i]).text, &status), 0);
        assert_int_equal(status.st_mode & ALLPERMS, S_IRWXU);
    }
    assert_int_not_equal(getpgid(devdb_pid(cluster)), getpgid(0));
    devdb_close(cluster);
    assert_false(exists(*state, "postgres/data/postmaster.pid"));
}

static void keeps_its_data_under_any_name(void **state)
{
    char long_name[240] = "";
    memset(long_name, 'x', sizeof long_name - 1);
    const char *names[] = {"a b%20'\"$?é", "a,b", long_name};
    struct text dir = inside(*state, "made/on the way");
    struct devdb *cluster = open_cluster(dir.text);
    remember(cluster, "moved");
    devdb_close(cluster);
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        struct text next = inside(*state, names[i]);
        assert_int_equal(rename(dir.text, next.text), 0);
        dir = next;
        cluster = open_cluster(dir.text);
        expect_answer(cluster, "TABLE kept", "moved");
        devdb_close(cluster);
    }
}

static void a_taken_folder_can_be_visited_but_not_opened(void **state)
{
    pid_t owner = start_owner(*state);
    pid_t server = read_server_pid(*state);
    struct pg_error error;
    assert_null(devdb_open(*state, &error));
    assert_non_null(strstr(error.text, "another barricade is using this folder"));

    struct devdb *second = devdb_visit(*state, &error);
    assert_non_null(second);
    remember(second, "visited");
    devdb_close(second);
    assert_int_equal(read_server_pid(*state), server);

    kill(owner, SIGKILL);
    AWAIT(is_zombie(server));
    second = devdb_visit(*state, &error);
    assert_non_null(second);
    expect_answer(second, "TABLE kept", "visited");
    devdb_close(second);
}

static void a_visit_creates_nothing(void **state)
{
    struct pg_error error;
    assert_null(devdb_visit(inside(*state, "absent").text, &error));
    assert_non_null(strstr(error.text, "no development database"));
    assert_false(exists(*state, "absent"));
}

static void comes_back_after_both_are_killed(void **state)
{
    struct devdb *cluster = open_cluster(*state);
    remember(cluster, "both");
    devdb_close(cluster);
    pid_t owner = start_owner(*state);
    pid_t server = read_server_pid(*state);
    kill(server, SIGKILL);
    kill(owner, SIGKILL);
    AWAIT(is_zombie(server));

    cluster = open_cluster(*state);
    expect_answer(cluster, "TABLE kept", "both");
    devdb_close(cluster);
}

/* A stopped backend, like one deep in a query, does not notice that its server has died. */
static void comes_back_past_an_orphaned_backend(void **state)
{
    struct devdb *cluster = open_cluster(*state);
    remember(cluster, "orphan");
    PGconn *connection = connect_to(cluster);
    pid_t backend = PQbackendPID(connection);
    assert_int_equal(kill(backend, SIGSTOP), 0);
    assert_int_equal(kill(devdb_pid(cluster), SIGKILL), 0);
    AWAIT(devdb_pid(cluster) == 0);

    struct pg_error error;
    assert_true(devdb_start(cluster, &error));
    AWAIT(is_zombie(backend));
    expect_answer(cluster, "TABLE kept", "orphan");
    PQfinish(connection);
    devdb_close(cluster);
}

static void a_kill_during_initdb_does_no_harm(void **state)
{
    struct text dir = inside(*state, "interrupted");
    pid_t owner = fork_owner(dir.text);
    AWAIT(exists(dir.text, "postgres/data.new/global/pg_control") ||
          exists(dir.text, "postgres/data"));
    kill(owner, SIGKILL);
    AWAIT(is_zombie(owner));

    struct devdb *cluster = open_cluster(dir.text);
    remember(cluster, "whole");
    devdb_close(cluster);
    assert_false(exists(dir.text, "postgres/data.new"));
}

static void write_file(const char *dir, const char *name, const char *text)
{
    FILE *file = fopen(inside(dir, name).text, "w");
    assert_true(fputs(text, file) >= 0);
    fclose(file);
}

static void says_why_it_cannot_start(void **state)
{
    struct text dir = inside(*state, "broken");
    devdb_close(open_cluster(dir.text));
    struct pg_error error;
    write_file(dir.text, "postgres/data/postgresql.conf", "no_such_setting = 1\n");
    assert_null(devdb_open(dir.text, &error));
    assert_non_null(strstr(error.text, "postgresql.conf\" contains errors"));

    write_file(dir.text, "postgres/data/PG_VERSION", "99\n");
    assert_null(devdb_open(dir.text, &error));
    assert_non_null(strstr(error.text, "PostgreSQL 99, which wrote its data"));

    assert_null(devdb_open(inside(dir.text, "postgres.log/below").text, &error));
    assert_non_null(strstr(error.text, "cannot create the folder"));

    /* No other installation stands in for the one that was chosen. */
    char chosen[PATH_MAX];
    snprintf(chosen, sizeof chosen, "%s", getenv("PGBIN") != NULL ? getenv("PGBIN") : "");
    setenv("PGBIN", dir.text, 1);
    struct devdb *refused = devdb_open(inside(*state, "chosen").text, &error);
    setenv("PGBIN", chosen, 1);
    assert_null(refused);
    assert_non_null(strstr(error.text, "PGBIN must be"));
}

/* Root first becomes an ordinary user, and afterwards uses that user's data. */
static void works_for_an_ordinary_user(void **state)
{
    (void)state;
    char *dir = scratch_create();
    bool root = geteuid() == 0;
    assert_true(!root || chown(dir, NOBODY, NOBODY) == 0);
    pid_t pid = fork();
    if (pid == 0) {
        struct pg_error error;
        bool ordinary = !root || (setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
        _exit(ordinary && devdb_open(dir, &error) != NULL ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(pid, &status, 0);
    assert_int_equal(status, 0);

    struct devdb *cluster = open_cluster(dir);
    remember(cluster, "shared");
    devdb_close(cluster);
    scratch_remove(dir);
}

static int set_up(void **state)
{
    *state = scratch_create();
    return prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static int tear_down(void **state)
{
    scratch_remove(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_private_and_durable),
        cmocka_unit_test(keeps_its_data_under_any_name),
        cmocka_unit_test(a_taken_folder_can_be_visited_but_not_opened),
        cmocka_unit_test(a_visit_creates_nothing),
        cmocka_unit_test(comes_back_after_both_are_killed),
        cmocka_unit_test(comes_back_past_an_orphaned_backend),
        cmocka_unit_test(a_kill_during_initdb_does_no_harm),
        cmocka_unit_test(says_why_it_cannot_start),
        cmocka_unit_test(works_for_an_ordinary_user),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
