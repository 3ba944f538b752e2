#include "ledger/pg/connect.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/pg/result.h"

enum {
    /* So a pool reaches any server that a command does. */
    ROUNDS_PER_PATIENT_ONE = 8
};

bool pg_poll_set(struct pg_poll *poller, uv_loop_t *loop, int socket, int events,
                 uv_poll_cb on_ready, void *context)
{
    if (poller->handle == NULL) {
        uv_poll_t *poll = memory_allocate(sizeof *poll);
        if (socket < 0 || uv_poll_init(loop, poll, socket) != 0) {
            free(poll);
            return false;
        }
        poll->data = context;
        poller->handle = poll;
    }
    if (poller->events == events) {
        return true;
    }
    poller->events = events;
    return uv_poll_start(poller->handle, events, on_ready) == 0;
}

static void on_poll_closed(uv_handle_t *handle)
{
    free(handle);
}

void pg_poll_drop(struct pg_poll *poller)
{
    if (poller->handle != NULL) {
        uv_close((uv_handle_t *)poller->handle, on_poll_closed);
    }
    *poller = (struct pg_poll){0};
}

static void try_next(struct pg_connector *connector);

static const struct pg_host *current_host(const struct pg_connector *connector)
{
    return &connector->hosts->list[connector->host];
}

/* A running lookup cannot be stopped, so it is disowned and frees itself. */
static void drop_attempt(struct pg_connector *connector)
{
    uv_timer_stop(&connector->timer);
    pg_poll_drop(&connector->poll);
    PQfinish(connector->attempt);
    connector->attempt = NULL;
    if (connector->lookup != NULL) {
        connector->lookup->data = NULL;
        uv_cancel((uv_req_t *)connector->lookup);
        connector->lookup = NULL;
    }
}

static void drop_addresses(struct pg_connector *connector)
{
    uv_freeaddrinfo(connector->addresses);
    connector->addresses = NULL;
    connector->next_address = NULL;
}

static void fail_attempt(struct pg_connector *connector, const char *reason)
{
    struct pg_error earlier = connector->failures;
    pg_error_set(&connector->failures, "%s%s%s", earlier.text, earlier.text[0] != '\0' ? "; " : "",
                 reason);
    drop_attempt(connector);
    try_next(connector);
}

static void fail_host(struct pg_connector *connector, const char *what, const char *why)
{
    const struct pg_host *host = current_host(connector);
    struct pg_error error;
    pg_error_set(&error, "cannot %s \"%s\"%s%s: %s", what,
                 host->name[0] != '\0' ? host->name : host->address,
                 host->port[0] != '\0' ? ", port " : "", host->port, why);
    fail_attempt(connector, error.text);
}

static void on_timeout(uv_timer_t *timer)
{
    struct pg_connector *connector = timer->data;
    fail_host(connector, connector->lookup != NULL ? "resolve" : "connect to",
              "no answer in time (see connect_timeout)");
}

static uint64_t attempt_ms(const struct pg_connector *connector)
{
    if (connector->hosts->connect_timeout_ms > 0) {
        return connector->hosts->connect_timeout_ms;
    }
    bool patient =
        connector->hosts->tries_once || connector->failed_rounds % ROUNDS_PER_PATIENT_ONE == 1;
    return patient ? PG_PATIENT_ATTEMPT_MS : PG_BRIEF_ATTEMPT_MS;
}

static void start_timeout(struct pg_connector *connector)
{
    uv_update_time(connector->timer.loop);
    uv_timer_start(&connector->timer, on_timeout, attempt_ms(connector), 0);
}

static void succeed(struct pg_connector *connector)
{
    PGconn *connection = connector->attempt;
    connector->attempt = NULL;
    drop_attempt(connector);
    drop_addresses(connector);
    connector->hosts->preferred = connector->host;
    connector->failed_rounds = 0;
    connector->done(connector->context, connection, "");
}

static void on_ready(uv_poll_t *poll, int status, int events);

/* `address` is numeric, or "" for a Unix socket. */
static bool is_local(const char *address)
{
    return address[0] == '\0' || text_starts_with(address, "127.") ||
           text_starts_with(address, "::ffff:127.") || strcmp(address, "::1") == 0;
}

/* Known once libpq awaits the answer to its greeting, which is before it sends a password. */
static bool is_unasked_plaintext(const struct pg_connector *connector)
{
    PGconn *attempt = connector->attempt;
    ConnStatusType stage = PQstatus(attempt);
    return connector->hosts->real_money && !connector->hosts->names_sslmode &&
           (stage == CONNECTION_AWAITING_RESPONSE || stage == CONNECTION_OK) &&
           !PQsslInUse(attempt) && !PQgssEncInUse(attempt) && !is_local(PQhostaddr(attempt));
}

static void proceed(struct pg_connector *connector, PostgresPollingStatusType status)
{
    if (is_unasked_plaintext(connector)) {
        fail_host(connector, "use",
                  "real money would cross the network in plaintext; turn on TLS there and put "
                  "sslmode=verify-full in the database URL, or sslmode=disable to accept that");
        return;
    }
    if (status == PGRES_POLLING_OK) {
        succeed(connector);
        return;
    }
    int events = status == PGRES_POLLING_READING ? UV_READABLE : UV_WRITABLE;
    if (status == PGRES_POLLING_FAILED ||
        !pg_poll_set(&connector->poll, connector->timer.loop, PQsocket(connector->attempt), events,
                     on_ready, connector)) {
        struct pg_error error;
        pg_error_describe(&error, connector->attempt, NULL);
        fail_attempt(connector, error.text);
    }
}

/* libpq finds a socket's error by itself, and words it better than `status` does. */
static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct pg_connector *connector = poll->data;
    pg_poll_drop(&connector->poll);
    proceed(connector, PQconnectPoll(connector->attempt));
}

static void connect_to(struct pg_connector *connector, const char *address)
{
    struct pg_host host = *current_host(connector);
    host.address = address;
    connector->attempt = pg_hosts_connect(connector->hosts, &host);
    pg_notices_capture(connector->attempt, NULL);
    start_timeout(connector);
    bool failed = PQstatus(connector->attempt) == CONNECTION_BAD;
    proceed(connector, failed ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING);
}

static void try_next_address(struct pg_connector *connector)
{
    const struct addrinfo *address = connector->next_address;
    connector->next_address = address->ai_next;
    char text[NI_MAXHOST];
    int status = getnameinfo(address->ai_addr, address->ai_addrlen, text, sizeof text, NULL, 0,
                             NI_NUMERICHOST);
    if (status == 0) {
        connect_to(connector, text);
    } else {
        fail_host(connector, "resolve", gai_strerror(status));
    }
}

static void on_resolved(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses)
{
    struct pg_connector *connector = lookup->data;
    free(lookup);
    if (connector == NULL) {
        uv_freeaddrinfo(addresses);
        return;
    }
    connector->lookup = NULL;
    if (status != 0) {
        fail_host(connector, "resolve", uv_strerror(status));
        return;
    }
    connector->addresses = addresses;
    connector->next_address = addresses;
    try_next(connector);
}

static void resolve(struct pg_connector *connector)
{
    static const struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    uv_getaddrinfo_t *lookup = memory_allocate(sizeof *lookup);
    lookup->data = connector;
    int status = uv_getaddrinfo(connector->timer.loop, lookup, on_resolved,
                                current_host(connector)->name, NULL, &hints);
    if (status != 0) {
        free(lookup);
        fail_host(connector, "resolve", uv_strerror(status));
        return;
    }
    connector->lookup = lookup;
    start_timeout(connector);
}

static bool needs_lookup(const struct pg_host *host)
{
    struct in6_addr parsed;
    bool is_socket = host->name[0] == '\0' || host->name[0] == '/' || host->name[0] == '@';
    return host->address[0] == '\0' && !is_socket && inet_pton(AF_INET, host->name, &parsed) != 1 &&
           inet_pton(AF_INET6, host->name, &parsed) != 1;
}

static void try_host(struct pg_connector *connector, size_t host)
{
    connector->host = host;
    connector->hosts_left--;
    if (needs_lookup(current_host(connector))) {
        resolve(connector);
    } else {
        connect_to(connector, current_host(connector)->address);
    }
}

static void try_next(struct pg_connector *connector)
{
    if (connector->next_address != NULL) {
        try_next_address(connector);
        return;
    }
    drop_addresses(connector);
    if (connector->hosts_left > 0) {
        try_host(connector, (connector->host + 1) % connector->hosts->count);
    } else {
        connector->failed_rounds++;
        connector->done(connector->context, NULL, connector->failures.text);
    }
}

static void on_start(uv_timer_t *timer)
{
    struct pg_connector *connector = timer->data;
    if (connector->hosts->error != NULL) {
        connector->done(connector->context, NULL, connector->hosts->error);
        return;
    }
    connector->failures.text[0] = '\0';
    connector->hosts_left = connector->hosts->count;
    try_host(connector, connector->hosts->preferred);
}

void pg_connector_init(struct pg_connector *connector, uv_loop_t *loop, struct pg_hosts *hosts,
                       pg_connected_fn done, void *context)
{
    *connector = (struct pg_connector){.hosts = hosts, .done = done, .context = context};
    uv_timer_init(loop, &connector->timer);
    connector->timer.data = connector;
}

void pg_connector_start(struct pg_connector *connector, uint64_t delay_ms)
{
    uv_timer_start(&connector->timer, on_start, delay_ms, 0);
}

static void on_closed(uv_handle_t *handle)
{
    struct pg_connector *connector = handle->data;
    if (connector->closed != NULL) {
        connector->closed(connector->context);
    }
}

void pg_connector_close(struct pg_connector *connector, void (*closed)(void *context))
{
    drop_attempt(connector);
    drop_addresses(connector);
    connector->closed = closed;
    uv_close((uv_handle_t *)&connector->timer, on_closed);
}
