/* Connection strings, lists of hosts, and the blocking session that shares them with the pool. */
#include "tests/integration/pg/rig.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "ledger/pg/hosts.h"

/* A loopback port of our own. It refuses connections, or if `listening` takes them in silence. */
struct port {
    int socket;
    int number;
};

static struct port port_open(bool listening)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, length), 0);
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &length), 0);
    assert_true(!listening || listen(fd, 8) == 0);
    return (struct port){fd, ntohs(address.sin_port)};
}

static int port_count_callers(struct port port)
{
    int count = 0;
    for (int fd = accept(port.socket, NULL, NULL); fd >= 0; fd = accept(port.socket, NULL, NULL)) {
        close(fd);
        count++;
    }
    return count;
}

static void open_pool(struct rig *rig, const char *hosts, int first_port)
{
    char url[RIG_TEXT_SIZE];
    snprintf(url, sizeof url, "host=%s,%s port=%d,5432 user=%s dbname=%s", hosts,
             database_socket_dir(rig->database), first_port, PQuser(rig_admin(rig)),
             PQdb(rig_admin(rig)));
    rig->options.url = url;
    rig_open(rig);
    rig->options.url = NULL;
}

static void a_dead_first_host_is_passed_over(void **state)
{
    struct rig *rig = *state;
    struct port dead = port_open(false);
    open_pool(rig, "127.0.0.1", dead.number);
    rig_expect(rig, "SELECT 1", "1");
    assert_int_equal(rig->errors, 0);
    close(dead.socket);
}

static void a_silent_host_times_out_and_is_not_tried_first_again(void **state)
{
    struct rig *rig = *state;
    struct port silent = port_open(true);
    open_pool(rig, "127.0.0.1", silent.number);
    rig_expect(rig, "SELECT 1", "1");
    assert_int_equal(port_count_callers(silent), 1);

    rig_sql(rig, "SELECT pg_terminate_backend(pid) FROM " RIG_BACKENDS);
    rig_wait(rig, &rig->errors, 1);
    rig_expect(rig, "SELECT 1", "1");
    assert_int_equal(port_count_callers(silent), 0);
    close(silent.socket);
}

/* Joins one caller of a TCP port to the server's Unix socket, until either hangs up. */
struct spectator_broadcast {
    struct port port;
    struct sockaddr_un server;
};

static bool pass_on(const struct pollfd *from, const struct pollfd *to)
{
    if (from->revents == 0) {
        return true;
    }
    char bytes[4096];
    ssize_t length = read(from->fd, bytes, sizeof bytes);
    return length > 0 && write(to->fd, bytes, (size_t)length) == length;
}

static void relay_run(void *context)
{
    const struct spectator_broadcast *relay = context;
    poll(&(struct pollfd){.fd = relay->port.socket, .events = POLLIN}, 1, RIG_PATIENCE_MS);
    struct pollfd ends[] = {
        {.fd = accept(relay->port.socket, NULL, NULL), .events = POLLIN},
        {.fd = socket(AF_UNIX, SOCK_STREAM, 0), .events = POLLIN},
    };
    bool open =
        connect(ends[1].fd, (const struct sockaddr *)&relay->server, sizeof relay->server) == 0;
    while (open && poll(ends, 2, RIG_PATIENCE_MS) > 0) {
        open = pass_on(&ends[0], &ends[1]) && pass_on(&ends[1], &ends[0]);
    }
    close(ends[0].fd);
    close(ends[1].fd);
}

static void a_name_is_resolved(void **state)
{
    struct rig *rig = *state;
    struct spectator_broadcast relay = {.port = port_open(true), .server.sun_family = AF_UNIX};
    snprintf(relay.server.sun_path, sizeof relay.server.sun_path, "%s/.s.PGSQL.5432",
             database_socket_dir(rig->database));
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, relay_run, &relay), 0);

    char url[RIG_TEXT_SIZE];
    snprintf(url, sizeof url, "postgresql://%s@localhost:%d/%s", PQuser(rig_admin(rig)),
             relay.port.number, PQdb(rig_admin(rig)));
    rig->options.url = url;
    rig_open(rig);
    rig_expect(rig, "SELECT 1", "1");
    rig_close(rig);
    uv_thread_join(&thread);

    /* Closing in the middle of the lookup leaves nothing behind. */
    rig_open(rig);
    uv_run(&rig->loop, UV_RUN_NOWAIT);
    rig_close(rig);
    close(relay.port.socket);
}

static void a_read_only_server_is_refused_unless_the_url_allows_it(void **state)
{
    struct rig *rig = *state;
    char url[RIG_TEXT_SIZE];
    int length = snprintf(
        url, sizeof url, "host=%s user=%s dbname=%s options=--default_transaction_read_only=on",
        database_socket_dir(rig->database), PQuser(rig_admin(rig)), PQdb(rig_admin(rig)));
    struct pg_error error;
    assert_null(pg_session_open(url, &error));
    assert_non_null(strstr(error.text, "read-only"));

    snprintf(url + length, sizeof url - (size_t)length, " target_session_attrs=any");
    PGconn *connection = pg_session_open(url, &error);
    assert_non_null(connection);
    PQfinish(connection);
}

static void lists_are_matched_up(void **state)
{
    (void)state;
    struct pg_hosts hosts;
    pg_hosts_init(&hosts, "host=a,b hostaddr=,127.0.0.1 port=7", "test");
    assert_int_equal(hosts.count, 2);
    assert_string_equal(hosts.list[0].address, "");
    assert_string_equal(hosts.list[1].name, "b");
    assert_string_equal(hosts.list[1].address, "127.0.0.1");
    assert_string_equal(hosts.list[1].port, "7");
    pg_hosts_free(&hosts);

    pg_hosts_init(&hosts, "postgres://me:p%40ss@[::1]:1,%2Fsockets:2/db?user=me@home", "test");
    assert_int_equal(hosts.count, 2);
    assert_string_equal(hosts.list[0].name, "::1");
    assert_string_equal(hosts.list[1].name, "/sockets");
    assert_string_equal(hosts.list[1].port, "2");
    pg_hosts_free(&hosts);
}

static void a_bad_url_is_refused_without_being_quoted(void **state)
{
    (void)state;
    static const char *const urls[] = {
        "postgresql://me:secret@[::1/db",
        "postgresql://me:secret%zz@host/db",
        "postgresql://me:my@secret@host/db",
        "postgresql://me:secret/x@host/db",
        "postgresql://me:12/secret@host/db",
        "postgresql://me:secret/db",
        "mysql://me:secret@host/db",
        "password=my secret",
        "host= password=secret",
        "host=a,b port=1,2,3 password=secret",
        "host=a hostaddr=::1,::1 password=secret",
        "host=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q password=secret",
    };
    for (size_t i = 0; i < sizeof urls / sizeof *urls; i++) {
        struct pg_hosts hosts;
        pg_hosts_init(&hosts, urls[i], "test");
        assert_true(hosts.error != NULL && strstr(hosts.error, "secret") == NULL);
        pg_hosts_free(&hosts);
    }
}

static void a_bad_url_is_reported_by_pool_and_session(void **state)
{
    struct rig *rig = *state;
    rig->options.url = "password=my secret";
    rig_open(rig);
    rig_wait(rig, &rig->errors, 2);
    struct pg_error error;
    assert_null(pg_session_open(rig->options.url, &error));
    assert_non_null(strstr(error.text, "malformed"));
    assert_string_equal(rig->last_error, error.text);
}

static void a_session_gives_rows_or_one_line_of_error(void **state)
{
    struct rig *rig = *state;
    struct pg_error error;
    PGconn *session = pg_session_open(rig->options.url, &error);
    assert_true(pg_session_run(
        session, "CREATE TABLE t (n text UNIQUE INITIALLY DEFERRED); INSERT INTO t VALUES ('a')",
        &error));
    static const char insert[] = "INSERT INTO t VALUES ($1) RETURNING n";
    PGresult *rows = pg_session_query(session, insert, (const char *[]){"b"}, 1, &error);
    assert_string_equal(PQgetvalue(rows, 0, 0), "b");
    PQclear(rows);
    assert_null(pg_session_query(session, insert, (const char *[]){"a"}, 1, &error));
    assert_string_equal(error.text, "duplicate key value violates unique constraint \"t_n_key\"");
    assert_false(pg_session_run(session, "SELECT 1; SELECT 1 / 0; SELECT 1", &error));
    assert_string_equal(error.text, "division by zero");
    PQfinish(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_dead_first_host_is_passed_over),
        RIG_TEST(a_silent_host_times_out_and_is_not_tried_first_again),
        RIG_TEST(a_name_is_resolved),
        RIG_TEST(a_read_only_server_is_refused_unless_the_url_allows_it),
        cmocka_unit_test(lists_are_matched_up),
        cmocka_unit_test(a_bad_url_is_refused_without_being_quoted),
        RIG_TEST(a_bad_url_is_reported_by_pool_and_session),
        RIG_TEST(a_session_gives_rows_or_one_line_of_error),
    };
    return cmocka_run_group_tests(tests, database_setup, database_teardown);
}
