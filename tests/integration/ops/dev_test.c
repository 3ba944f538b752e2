/* Tests what `dev` does around serving. The serve_run below takes the place of the server's. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "ledger/books/installation.h"
#include "ledger/pg/schema.h"
#include "ops/cli/commands.h"
#include "tests/integration/support/await.h"
#include "tests/integration/support/scratch.h"

enum {
    EXIT_CHECKED = 7
};

/* Returns 0 if there is no pid file, which PostgreSQL removes when it stops. */
static pid_t server_pid(const struct settings *settings)
{
    char text[512];
    snprintf(text, sizeof text, "%s/postgres/data/postmaster.pid", settings->dir);
    FILE *file = fopen(text, "r");
    if (file == NULL) {
        return 0;
    }
    pid_t pid = fgets(text, sizeof text, file) != NULL ? (pid_t)strtol(text, NULL, 10) : 0;
    fclose(file);
    return pid;
}

static int check_sandbox(const struct settings *settings)
{
    assert_true(settings->sandbox);
    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    assert_non_null(connection);
    assert_true(schema_check(connection, &error));
    PQfinish(connection);
    return EXIT_CHECKED;
}

static int check_from_another_command(const struct settings *settings)
{
    struct dev_database dev;
    if (!dev_database_open(&dev, settings)) {
        return EXIT_FAILURE;
    }
    int code = check_sandbox(&dev.settings);
    dev_database_close(&dev);
    return code;
}

/* Linked in place of the real one. */
int serve_with_links(const struct settings *settings, struct log *log,
                     const struct staff_link *links)
{
    (void)links;
    (void)log;
    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    assert_non_null(connection);
    assert_true(preflight_check_role(connection, &error));
    PQfinish(connection);
    assert_int_equal(check_from_another_command(settings), EXIT_CHECKED);

    pid_t first = server_pid(settings);
    assert_true(first > 0);
    assert_int_equal(kill(first, SIGKILL), 0);
    AWAIT(server_pid(settings) != first && PQping(settings->database_url) == PQPING_OK);
    return check_sandbox(settings);
}

static void migrates_restarts_lends_and_stops_its_database(void **state)
{
    (void)state;
    char *dir = scratch_create();
    const struct settings settings = {.dir = dir, .database_url = "host=/must/be/ignored"};
    assert_int_equal(check_from_another_command(&settings), EXIT_FAILURE);

    struct log *log = log_open(STDERR_FILENO, LOG_LEVEL_INFO);
    assert_int_equal(dev_run(&settings, log), EXIT_CHECKED);
    log_close(log);
    assert_int_equal(server_pid(&settings), 0);

    assert_int_equal(check_from_another_command(&settings), EXIT_CHECKED);
    assert_int_equal(server_pid(&settings), 0);
    scratch_remove(dir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(migrates_restarts_lends_and_stops_its_database),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
