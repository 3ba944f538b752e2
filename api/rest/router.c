#include "api/rest/router.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "api/net/clock.h"
#include "api/net/scheduler.h"
#include "api/rest/static_files.h"
#include "engine/base/text.h"

enum {
    ALLOW_SIZE = 64,
    /* A dense body of 64 KB takes 8 ms to parse and hash, and token look-ups come back in batches.
     * So one that is larger than this waits for its sender's share of the loop. */
    SMALL_BODY_BYTES = 1024,
};

/* Whatever calls this is charged to the address alone, so the handler's time is charged to the
 * account here. */
static void start(struct rest_request *request)
{
    request_parse_body(request);
    struct reply_target target = request->target;
    uint64_t began_us = scheduler_cpu_us();
    request_begin(request);
    reply_charge_account(&target, (scheduler_cpu_us() - began_us) / RATE_LOOP_US);
}

static void on_turn(void *context, bool connected)
{
    if (connected) {
        start(context);
    } else {
        request_free(context);
    }
}

static void admit(struct rest_request *request, enum id_kind kind, int64_t id)
{
    struct reply_target *target = &request->target;
    *(kind == ID_PLAYER ? &target->log.player_id : &target->log.member_id) = id;
    id_format(kind, id, request->idempotency.caller);
    if (!reply_admit_account(target)) {
        request_reject(request, problem_of(PROBLEM_RATE_LIMITED));
    } else if (request->raw_body.bytes <= SMALL_BODY_BYTES) {
        start(request);
    } else if (!net_defer(target->listener->server, target->connection,
                          client_of_address(target->peer.address), on_turn, request)) {
        request_free(request);
    }
}

static void on_player(struct rest_request *request, const PGresult *rows)
{
    if (!tokens_read_caller(rows, &request->caller)) {
        request_reject(request, problem_of(PROBLEM_UNAUTHORIZED));
    } else if (request->caller.expires_in_ms < 0) {
        request_reject(request, problem_of(PROBLEM_TOKEN_EXPIRED));
    } else {
        admit(request, ID_PLAYER, request->caller.player.id);
    }
}

static void on_member(struct rest_request *request, const PGresult *rows)
{
    struct member *member = &request->member;
    struct problem problem;
    if (!staff_read_member(rows, member)) {
        problem_set(&problem, PROBLEM_UNAUTHORIZED, "This route needs a staff token.");
    } else if (member->expired) {
        problem_set(&problem, PROBLEM_TOKEN_EXPIRED, "This token has expired. Ask for a new one.");
    } else if (!(request->route->access & access_of_role(member->role))) {
        problem_set(&problem, PROBLEM_FORBIDDEN, "The role %s may not do this.",
                    role_name(member->role));
    } else {
        admit(request, ID_STAFF, member->id);
        return;
    }
    request_reject(request, problem);
}

static const char *bearer_token(const struct http_request *http)
{
    static const char SCHEME[] = "Bearer ";
    const char *value = http_request_header(http, "Authorization");
    if (http_request_header_count(http, "Authorization") != 1 ||
        strncasecmp(value, SCHEME, strlen(SCHEME)) != 0) {
        return NULL;
    }
    value += strlen(SCHEME);
    return value + strspn(value, " ");
}

static void check_token(struct rest_request *request, const struct http_request *http)
{
    const char *token = bearer_token(http);
    if (token == NULL) {
        request_reject(request, problem_of(PROBLEM_UNAUTHORIZED));
        return;
    }
    if (!request_copy_key(request, http)) {
        request_reject(request, problem_of(PROBLEM_BAD_KEY));
        return;
    }
    request_copy_body(request, http);
    if (request->route->access & ACCESS_PLAYER) {
        tokens_look_up(request_read(request, on_player), token);
    } else {
        staff_look_up(request_read(request, on_member), token);
    }
}

/* What the route's requests must be signed with, or NULL if they need not be. */
static const struct webhook_secret *secret_of(const struct router *router,
                                              const struct route *route)
{
    if (route->access & ACCESS_IDENTITY_PROVIDER) {
        return router->identity_secret;
    }
    return route->access & ACCESS_PAYMENT_PROVIDER ? router->payments_secret : NULL;
}

static void check_access(const struct router *router, struct rest_request *request,
                         const struct http_request *http)
{
    unsigned access = request->route->access;
    bool database_away = runtime_database_is_away(router->runtime);
    const struct webhook_secret *secret = secret_of(router, request->route);
    enum webhook_check signature =
        secret != NULL ? webhook_verify(secret, http, time(NULL)) : WEBHOOK_BAD_SIGNATURE;

    /* A provider's signed deliveries all come from one address. A probe counts, but a load balancer
     * would take its refusal for a node that is down. */
    bool admitted = signature == WEBHOOK_OK || reply_admit_address(&request->target, 1) ||
                    access & ACCESS_PROBE;
    struct problem problem;
    if (!admitted) {
        request_reject(request, problem_of(PROBLEM_RATE_LIMITED));
    } else if (secret != NULL && signature != WEBHOOK_OK) {
        problem_set(&problem, PROBLEM_BAD_SIGNATURE, "%s", webhook_check_detail(signature));
        request_reject(request, problem);
    } else if (!(access & (ACCESS_PROBE | ACCESS_PUBLIC)) && database_away) {
        request_reject(request, problem_of(PROBLEM_UNAVAILABLE));
    } else if (!(access & (ACCESS_PLAYER | ACCESS_STAFF))) {
        request_copy_body(request, http);
        request_parse_body(request);
        request_begin(request);
    } else {
        check_token(request, http);
    }
}

static enum id_kind kind_of_param(const char *param)
{
    static const struct {
        const char *name;
        enum id_kind kind;
    } PARAMS[] = {
        {"{player_id}", ID_PLAYER},       {"{transaction_id}", ID_TRANSACTION},
        {"{deposit_id}", ID_DEPOSIT},     {"{withdrawal_id}", ID_WITHDRAWAL},
        {"{proposal_id}", ID_PROPOSAL},   {"{intervention_id}", ID_INTERVENTION},
        {"{node_id}", ID_NODE},           {"{arena_id}", ID_ARENA},
        {"{flag_id}", ID_FLAG},           {"{report_id}", ID_REPORT},
        {"{event_id}", ID_REFUSED_EVENT}, {"{notice_id}", ID_NOTICE},
    };
    for (size_t i = 0; i < sizeof PARAMS / sizeof PARAMS[0]; i++) {
        if (text_starts_with(param, PARAMS[i].name)) {
            return PARAMS[i].kind;
        }
    }
    return ID_MATCH;
}

static bool path_matches(const char *pattern, const char *path, int64_t *path_id)
{
    size_t before = strcspn(pattern, "{");
    const char *param = pattern + before;
    if (*param == '\0' || strncmp(pattern, path, before) != 0) {
        return *param == '\0' && strcmp(pattern, path) == 0;
    }
    size_t length = strcspn(path + before, "/");
    char id[ID_TEXT_SIZE];
    (void)snprintf(id, sizeof id, "%.*s", (int)length, path + before);
    *path_id = id_parse(kind_of_param(param), id);
    return length > 0 && strcmp(param + strcspn(param, "/"), path + before + length) == 0;
}

static bool is_served(const struct router *router, const struct route *route)
{
    if (!router->listener.is_public) {
        return route->access & ACCESS_PROBE;
    }
    const struct webhook_secret *secret = secret_of(router, route);
    return (!(route->access & ACCESS_SANDBOX) || router->sandbox) &&
           (secret == NULL || secret->count > 0);
}

static void allow_too(char allow[ALLOW_SIZE], const char *method)
{
    size_t used = strlen(allow);
    (void)snprintf(allow + used, ALLOW_SIZE - used, "%s%s%s", used > 0 ? ", " : "", method,
                   strcmp(method, "GET") == 0 ? ", HEAD" : "");
}

/* NULL if there is none, with the methods that the path does have in `allow`. */
static const struct route *find_route(const struct router *router, const struct http_request *http,
                                      const void **deps, int64_t *path_id, char allow[ALLOW_SIZE])
{
    const char *method = strcmp(http->method, "HEAD") == 0 ? "GET" : http->method;
    for (size_t i = 0; i < router->feature_count; i++) {
        *deps = router->features[i].deps;
        for (const struct route *route = router->features[i].routes; route->method != NULL;
             route++) {
            *path_id = 0;
            if (!is_served(router, route) || !path_matches(route->path, http->path, path_id)) {
                continue;
            }
            if (strcmp(route->method, method) == 0) {
                return route;
            }
            allow_too(allow, route->method);
        }
    }
    return NULL;
}

/* No part of the API, so it is in neither a table of routes nor the OpenAPI file. */
static bool serve_metrics(const struct router *router, const struct reply_target *target,
                          const struct http_request *http)
{
    if (strcmp(http->path, "/metrics") != 0) {
        return false;
    }
    if (strcmp(http->method, "GET") == 0 || strcmp(http->method, "HEAD") == 0) {
        struct buffer text = {0};
        router->write_metrics(router->listener.context, &text);
        reply_metrics(target, &text);
        buffer_release(&text);
    } else {
        reply_problem(target, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", "GET, HEAD"});
    }
    return true;
}

void router_serve(const struct router *router, uint64_t connection, const struct http_request *http)
{
    const struct rest_listener *listener = &router->listener;
    struct reply_target target = {listener, connection, .log = request_log_begin(api_now_ms())};
    bool origin_allowed = client_address_identify(router->proxies, http, &target.peer);
    net_set_client(listener->server, connection, reply_client(&target));
    if (listener->is_public && static_files_serve_posted(&target, http, router->players_policy)) {
        return;
    }
    if (!origin_allowed) {
        if (reply_admit_or_refuse(&target, 1)) {
            reply_problem(&target, problem_of(PROBLEM_WRONG_ORIGIN), NULL);
        }
        return;
    }
    if (listener->is_public
            ? static_files_serve(&target, http, router->players_policy, router->issuers)
            : serve_metrics(router, &target, http)) {
        return;
    }

    int64_t path_id = 0;
    char allow[ALLOW_SIZE] = "";
    const void *deps = NULL;
    const struct route *route = find_route(router, http, &deps, &path_id, allow);
    if (route != NULL && route->handle == NULL) {
        /* Counted, but never refused: it may be a seated player's. */
        limiter_allow(&listener->limits->addresses, target.peer.address, api_now_ms());
        router->on_socket(router->socket_context, &target);
    } else if (route != NULL) {
        struct rest_request *request = request_new(router->pools, &target, route, path_id, http);
        request->deps = deps;
        check_access(router, request, http);
    } else if (!reply_admit_or_refuse(&target, 1)) {
        return;
    } else if (allow[0] == '\0') {
        reply_problem(&target, problem_of(PROBLEM_NO_ROUTE), NULL);
    } else if (strcmp(http->method, "OPTIONS") == 0) {
        reply_options(&target, allow);
    } else {
        reply_problem(&target, problem_of(PROBLEM_WRONG_METHOD),
                      &(struct http_header){"Allow", allow});
    }
}
