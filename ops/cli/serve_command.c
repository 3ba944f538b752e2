/* `barricade serve` and `migrate`. */
#include "ops/cli/commands.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "api/net/clock.h"
#include "engine/base/instant.h"
#include "engine/base/text.h"
#include "ledger/books/installation.h"
#include "ledger/pg/schema.h"
#include "lobby/accounts/staff.h"
#include "lobby/runtime/lease.h"
#include "ops/server/node.h"

enum {
    /* With the 2 s that sockets get to close, the process is gone well within 10 s. */
    HANDOVER_MAX_MS = 6500,
    SIGNAL_COUNT = 3,
};

struct service {
    struct node node;
    uv_signal_t signals[SIGNAL_COUNT];
    const struct staff_link *links; /* or NULL */
    bool announced;
    bool failed;
    int64_t stop_by_ms;
    int64_t url_taken_ms; /* since when another node has had our URL, or NEVER_MS */
};

static bool check_database(const struct settings *settings, struct pg_error *error)
{
    struct pg_session_options options = {.real_money = !settings->sandbox};
    PGconn *connection = pg_session_open_with(settings->database_url, options, error);
    bool ok = connection != NULL && schema_check_encoding(connection, error) &&
              schema_check(connection, error) &&
              installation_check(connection, settings->currency, settings->sandbox, error) &&
              (settings->sandbox || (preflight_check_durability(connection, error) &&
                                     preflight_check_role(connection, error))) &&
              installation_claim(connection, settings->currency, settings->sandbox, error);
    PQfinish(connection);
    return ok;
}

static void announce(const struct node *node, const struct staff_link *links)
{
    const char *scheme = node->settings->tls_cert != NULL ? "https" : "http";
    const char *address = api_address(node->api);
    printf("Barricade is listening on %s://%s (ops: http://%s)\n", scheme, address,
           api_ops_address(node->api));
    if (node->settings->sandbox) {
        printf("This is a sandbox: the money is play money. To play, open %s://%s/\n", scheme,
               address);
        printf("Or in another terminal, try\n");
        printf("  %s demo --url %s://%s\n", program_invocation_name, scheme, address);
        printf("  curl %s://%s/v1/sandbox/sign-in -d '{\"username\":\"ada\"}'\n", scheme, address);
        printf("The API is described at /v1/openapi.json. Stop with Ctrl-C.\n");
    }
    if (links != NULL) {
        printf("\nThe staff pages, signed in until the next start:\n");
        for (const struct staff_link *link = links; link->name != NULL; link++) {
            printf("  %-8s %s://%s/staff/#token=%s\n", role_name(link->role), scheme, address,
                   link->token);
        }
        printf("Some actions take two members of a role. For the token of a second, run\n");
        printf("  %s staff add NAME --role ROLE --dir '%s'\n", program_invocation_name,
               node->settings->dir);
    }
    (void)fflush(stdout);
}

/* Settings that are allowed, but leave the server of less use than its operator may think. */
static void warn_of_gaps(const struct settings *settings, struct log *log)
{
    if (!settings->sandbox && settings->regions[strspn(settings->regions, ", ")] == '\0') {
        log_write(log, LOG_LEVEL_WARN,
                  "no regions are allowed, so nobody can stake; set --regions");
    }
    if (!settings->sandbox && settings->oidc_issuers[0] == '\0' &&
        settings->google_client_ids[0] == '\0') {
        log_write(log, LOG_LEVEL_WARN,
                  "no issuer is listed, so nobody can sign in; set --google-client-ids or "
                  "--oidc-issuers");
    }
    if (!settings->sandbox && settings->verify_url == NULL) {
        log_write(log, LOG_LEVEL_WARN, "players cannot start their verification; set --verify-url");
    }
    if (!settings->sandbox && settings->deposit_url == NULL) {
        log_write(log, LOG_LEVEL_WARN, "players cannot start a deposit; set --deposit-url");
    }
    if (!settings->sandbox && settings->payouts_url == NULL) {
        log_write(log, LOG_LEVEL_WARN, "withdrawals will wait unsent; set --payouts-url");
    }
    if (settings->public_url == NULL && (text_starts_with(settings->listen, "0.0.0.0:") ||
                                         text_starts_with(settings->listen, "[::]:"))) {
        log_write(log, LOG_LEVEL_WARN,
                  "socket_url will name a wildcard address, which other machines cannot reach; set "
                  "--public-url");
    }
}

/* Another node has kept our URL for longer than a drain, or the lease of one that vanished. */
static bool is_duplicate(const struct service *service)
{
    int64_t patience_ms =
        max_ms(service->node.settings->lease_ms, HANDOVER_MAX_MS) + LEASE_RENEW_EVERY_MS;
    return service->url_taken_ms != NEVER_MS && api_now_ms() - service->url_taken_ms > patience_ms;
}

static void stop(struct service *service)
{
    service->failed = service->node.store.outdated || is_duplicate(service);
    if (service->node.store.outdated) {
        log_write(service->node.log, LOG_LEVEL_ERROR,
                  "stopping: the database has been migrated to another version; start that one");
    } else if (is_duplicate(service)) {
        log_write(
            service->node.log, LOG_LEVEL_ERROR,
            "stopping: another live node has this socket_url, so players could not be sent to the "
            "one that has their match; give each node a --public-url of its own",
            LOG_TEXT("socket_url", api_socket_url(service->node.api)));
    } else if (!runtime_is_drained(service->node.runtime)) {
        log_write(service->node.log, LOG_LEVEL_WARN,
                  "stopping without a handover; matches will be adopted when the lease runs out");
    }
    node_close(&service->node);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        uv_close((uv_handle_t *)&service->signals[i], NULL);
    }
}

static void hand_over(struct service *service)
{
    log_write(service->node.log, LOG_LEVEL_INFO, "handing over",
              LOG_INT("matches", runtime_match_count(service->node.runtime)));
    service->stop_by_ms = api_now_ms() + HANDOVER_MAX_MS;
    api_stop_accepting(service->node.api);
    runtime_drain(service->node.runtime);
}

/* The banner may share its pipe with a log that nobody is reading. */
static bool output_is_full(void)
{
    return poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, 0) == 0;
}

static void on_step(void *context)
{
    struct service *service = context;
    struct runtime *runtime = service->node.runtime;
    if (!service->announced && runtime_is_ready(runtime) && !output_is_full()) {
        service->announced = true;
        announce(&service->node, service->links);
    }
    if (service->stop_by_ms == NEVER_MS && runtime_drain_is_requested(runtime)) {
        hand_over(service);
    }
    service->url_taken_ms =
        service->node.store.url_taken ? min_ms(service->url_taken_ms, api_now_ms()) : NEVER_MS;
    if (service->node.store.outdated || is_duplicate(service) ||
        (service->stop_by_ms != NEVER_MS &&
         (runtime_is_drained(runtime) || api_now_ms() >= service->stop_by_ms))) {
        stop(service);
    }
}

static void on_hang_up(uv_signal_t *handle, int number)
{
    (void)number;
    const struct node *node = &((struct service *)handle->data)->node;
    char error[NET_ERROR_BYTES];
    if (!api_reload_tls(node->api, error)) {
        log_write(node->log, LOG_LEVEL_ERROR, "keeping the old certificate",
                  LOG_TEXT("error", error));
    } else if (node->settings->tls_cert != NULL) {
        log_write(node->log, LOG_LEVEL_INFO, "reloaded the certificate");
    }
}

static void on_stop_signal(uv_signal_t *handle, int number)
{
    struct service *service = handle->data;
    if (service->stop_by_ms != NEVER_MS) {
        /* A second Ctrl-C means now. A repeated SIGTERM is only a supervisor's habit. */
        service->stop_by_ms = number == SIGINT ? LONG_AGO_MS : service->stop_by_ms;
        return;
    }
    hand_over(service);
}

static void watch_signals(struct service *service, uv_loop_t *loop)
{
    static const int NUMBERS[SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP};
    /* With nothing to reload, SIGHUP on a terminal has its old meaning: the terminal has gone. */
    bool reloads = service->node.settings->tls_cert != NULL || !isatty(STDOUT_FILENO);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        uv_signal_init(loop, &service->signals[i]);
        service->signals[i].data = service;
        uv_signal_start(&service->signals[i],
                        NUMBERS[i] == SIGHUP && reloads ? on_hang_up : on_stop_signal, NUMBERS[i]);
    }
}

int serve_with_links(const struct settings *settings, struct log *log,
                     const struct staff_link *links)
{
    struct pg_error database_error;
    if (!check_database(settings, &database_error)) {
        return command_fail(EXIT_FAILURE, database_error.text);
    }

    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) {
        abort();
    }
    struct service service = {.links = links, .stop_by_ms = NEVER_MS, .url_taken_ms = NEVER_MS};
    service.node =
        (struct node){.settings = settings, .log = log, .on_step = on_step, .context = &service};

    char error[NET_ERROR_BYTES];
    bool started = node_start(&service.node, &loop, error);
    if (started) {
        warn_of_gaps(settings, log);
        watch_signals(&service, &loop);
    } else {
        (void)fprintf(stderr, "barricade: %s\n", error);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    node_free(&service.node);
    uv_loop_close(&loop);
    return started && !service.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int serve_run(const struct settings *settings, struct log *log)
{
    return serve_with_links(settings, log, NULL);
}

enum {
    ROLE_BYTES_MAX = 63 /* PostgreSQL would cut a longer name short */
};

int migrate_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *role = arguments_option(arguments, "serve-role");
    if (role != NULL && (role[0] == '\0' || strlen(role) > ROLE_BYTES_MAX)) {
        fprintf(stderr, "barricade: --serve-role must be a role's name, of 1 to %d bytes\n",
                ROLE_BYTES_MAX);
        return EXIT_USAGE;
    }
    struct schema_change change;
    struct pg_error error;
    if (!schema_migrate(settings->database_url, role, &change, &error)) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    printf("The schema is up to date: %d migration%s applied%s.\n", change.migrations,
           change.migrations == 1 ? "" : "s", change.functions ? ", and the functions loaded" : "");
    if (role != NULL) {
        printf("The role %s can serve, and can alter neither the schema nor the postings.\n", role);
    }
    return EXIT_SUCCESS;
}
