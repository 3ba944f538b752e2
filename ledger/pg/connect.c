#include "ledger/pg/connect.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "ledger/pg/failure.h"

static void try_next(struct pg_dial *dial);

static const struct pg_host *current_host(const struct pg_dial *dial)
{
    return &dial->hosts->list[dial->host];
}

/* A running lookup cannot be stopped, so it is disowned and frees itself. */
static void drop_attempt(struct pg_dial *dial)
{
    uv_timer_stop(&dial->timer);
    pg_watch_drop(&dial->watch);
    PQfinish(dial->attempt);
    dial->attempt = NULL;
    if (dial->lookup != NULL) {
        dial->lookup->data = NULL;
        uv_cancel((uv_req_t *)dial->lookup);
        dial->lookup = NULL;
    }
}

static void drop_addresses(struct pg_dial *dial)
{
    uv_freeaddrinfo(dial->addresses);
    dial->addresses = NULL;
    dial->next_address = NULL;
}

static void fail_attempt(struct pg_dial *dial, const char *reason)
{
    struct pg_error earlier = dial->failures;
    pg_error_set(&dial->failures, "%s%s%s", earlier.text, earlier.text[0] != '\0' ? "; " : "",
                 reason);
    drop_attempt(dial);
    try_next(dial);
}

static void fail_host(struct pg_dial *dial, const char *what, const char *why)
{
    const struct pg_host *host = current_host(dial);
    struct pg_error error;
    pg_error_set(&error, "cannot %s \"%s\"%s%s: %s", what,
                 host->name[0] != '\0' ? host->name : host->address,
                 host->port[0] != '\0' ? ", port " : "", host->port, why);
    fail_attempt(dial, error.text);
}

static void on_timeout(uv_timer_t *timer)
{
    struct pg_dial *dial = timer->data;
    fail_host(dial, dial->lookup != NULL ? "resolve" : "connect to", "no answer in time");
}

static void start_timeout(struct pg_dial *dial)
{
    uv_update_time(dial->timer.loop);
    uv_timer_start(&dial->timer, on_timeout, dial->attempt_ms, 0);
}

static void succeed(struct pg_dial *dial)
{
    PGconn *connection = dial->attempt;
    dial->attempt = NULL;
    drop_attempt(dial);
    drop_addresses(dial);
    dial->hosts->preferred = dial->host;
    dial->done(dial->context, connection, "");
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void proceed(struct pg_dial *dial, PostgresPollingStatusType status)
{
    if (status == PGRES_POLLING_OK) {
        succeed(dial);
        return;
    }
    int events = status == PGRES_POLLING_READING ? UV_READABLE : UV_WRITABLE;
    if (status == PGRES_POLLING_FAILED ||
        !pg_watch_set(&dial->watch, dial->timer.loop, PQsocket(dial->attempt), events, on_ready,
                      dial)) {
        struct pg_error error;
        pg_error_describe(&error, dial->attempt, NULL);
        fail_attempt(dial, error.text);
    }
}

/* libpq finds a socket's error by itself, and words it better than `status` does. */
static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct pg_dial *dial = poll->data;
    pg_watch_drop(&dial->watch);
    proceed(dial, PQconnectPoll(dial->attempt));
}

static void connect_to(struct pg_dial *dial, const char *address)
{
    struct pg_host host = *current_host(dial);
    host.address = address;
    dial->attempt = pg_hosts_connect(dial->hosts, &host);
    pg_notices_watch(dial->attempt, NULL);
    start_timeout(dial);
    bool failed = PQstatus(dial->attempt) == CONNECTION_BAD;
    proceed(dial, failed ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING);
}

static void try_next_address(struct pg_dial *dial)
{
    const struct addrinfo *address = dial->next_address;
    dial->next_address = address->ai_next;
    char text[NI_MAXHOST];
    int status = getnameinfo(address->ai_addr, address->ai_addrlen, text, sizeof text, NULL, 0,
                             NI_NUMERICHOST);
    if (status == 0) {
        connect_to(dial, text);
    } else {
        fail_host(dial, "resolve", gai_strerror(status));
    }
}

static void on_resolved(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses)
{
    struct pg_dial *dial = lookup->data;
    free(lookup);
    if (dial == NULL) {
        uv_freeaddrinfo(addresses);
        return;
    }
    dial->lookup = NULL;
    if (status != 0) {
        fail_host(dial, "resolve", uv_strerror(status));
        return;
    }
    dial->addresses = addresses;
    dial->next_address = addresses;
    try_next(dial);
}

static void resolve(struct pg_dial *dial)
{
    static const struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    uv_getaddrinfo_t *lookup = memory_allocate(sizeof *lookup);
    lookup->data = dial;
    int status = uv_getaddrinfo(dial->timer.loop, lookup, on_resolved, current_host(dial)->name,
                                NULL, &hints);
    if (status != 0) {
        free(lookup);
        fail_host(dial, "resolve", uv_strerror(status));
        return;
    }
    dial->lookup = lookup;
    start_timeout(dial);
}

static bool needs_lookup(const struct pg_host *host)
{
    struct in6_addr parsed;
    bool is_socket = host->name[0] == '\0' || host->name[0] == '/' || host->name[0] == '@';
    return host->address[0] == '\0' && !is_socket && inet_pton(AF_INET, host->name, &parsed) != 1 &&
           inet_pton(AF_INET6, host->name, &parsed) != 1;
}

static void try_host(struct pg_dial *dial, size_t host)
{
    dial->host = host;
    dial->hosts_left--;
    if (needs_lookup(current_host(dial))) {
        resolve(dial);
    } else {
        connect_to(dial, current_host(dial)->address);
    }
}

static void try_next(struct pg_dial *dial)
{
    if (dial->next_address != NULL) {
        try_next_address(dial);
        return;
    }
    drop_addresses(dial);
    if (dial->hosts_left > 0) {
        try_host(dial, (dial->host + 1) % dial->hosts->count);
    } else {
        dial->done(dial->context, NULL, dial->failures.text);
    }
}

static void on_start(uv_timer_t *timer)
{
    struct pg_dial *dial = timer->data;
    if (dial->hosts->problem != NULL) {
        dial->done(dial->context, NULL, dial->hosts->problem);
        return;
    }
    dial->failures.text[0] = '\0';
    dial->hosts_left = dial->hosts->count;
    try_host(dial, dial->hosts->preferred);
}

void pg_dial_init(struct pg_dial *dial, uv_loop_t *loop, struct pg_hosts *hosts, pg_dial_fn done,
                  void *context)
{
    *dial = (struct pg_dial){
        .hosts = hosts, .attempt_ms = PG_ATTEMPT_MS, .done = done, .context = context};
    uv_timer_init(loop, &dial->timer);
    dial->timer.data = dial;
}

void pg_dial_start(struct pg_dial *dial, uint64_t delay_ms)
{
    uv_timer_start(&dial->timer, on_start, delay_ms, 0);
}

static void on_closed(uv_handle_t *handle)
{
    struct pg_dial *dial = handle->data;
    if (dial->closed != NULL) {
        dial->closed(dial->context);
    }
}

void pg_dial_close(struct pg_dial *dial, void (*closed)(void *context))
{
    drop_attempt(dial);
    drop_addresses(dial);
    dial->closed = closed;
    uv_close((uv_handle_t *)&dial->timer, on_closed);
}
