#include "api/rest/auth.h"

#include <string.h>
#include <strings.h>
#include <time.h>

#include "api/allowances.h"
#include "api/net/scheduler.h"
#include "api/rest/routes.h"
#include "api/state.h"

static void admit(struct exchange *exchange, enum id_kind kind, int64_t id)
{
    struct path_cuts *trail = &exchange->asker.trail;
    *(kind == ID_PLAYER ? &trail->player_id : &trail->member_id) = id;

    if (!allowances_admit_account(&exchange->asker)) {
        exchange_turn_away(exchange, problem_of(PROBLEM_RATE_LIMITED));
        return;
    }
    id_format(kind, id, exchange->idempotency.caller);
    /* The look-up's step, which this is part of, is charged to the address alone. */
    struct asker asker = exchange->asker;
    uint64_t began_us = scheduler_cpu_us();
    exchange_begin(exchange);
    allowances_charge_account(&asker, (scheduler_cpu_us() - began_us) / ALLOWANCE_LOOP_US);
}

static void on_player(struct exchange *exchange, const PGresult *rows)
{
    if (!tokens_read_caller(rows, &exchange->caller)) {
        exchange_turn_away(exchange, problem_of(PROBLEM_UNAUTHORIZED));
    } else if (exchange->caller.expires_in_ms < 0) {
        exchange_turn_away(exchange, problem_of(PROBLEM_TOKEN_EXPIRED));
    } else {
        admit(exchange, ID_PLAYER, exchange->caller.player.id);
    }
}

static void on_member(struct exchange *exchange, const PGresult *rows)
{
    struct member *member = &exchange->member;
    struct problem problem;
    if (!staff_read_member(rows, member)) {
        problem_set(&problem, PROBLEM_UNAUTHORIZED, "This route needs a staff token.");
    } else if (member->expired) {
        problem_set(&problem, PROBLEM_TOKEN_EXPIRED, "This token has expired. Ask for a new one.");
    } else if (!(exchange->route->access & access_of_role(member->role))) {
        problem_set(&problem, PROBLEM_FORBIDDEN, "The role %s may not do this.",
                    role_name(member->role));
    } else {
        admit(exchange, ID_STAFF, member->id);
        return;
    }
    exchange_turn_away(exchange, problem);
}

static const char *bearer_token(const struct http_request *request)
{
    static const char SCHEME[] = "Bearer ";
    const char *value = http_request_header(request, "Authorization");
    if (http_request_header_count(request, "Authorization") != 1 ||
        strncasecmp(value, SCHEME, strlen(SCHEME)) != 0) {
        return NULL;
    }
    value += strlen(SCHEME);
    return value + strspn(value, " ");
}

static void check_token(struct exchange *exchange, const struct http_request *request)
{
    const char *token = bearer_token(request);
    if (token == NULL) {
        exchange_turn_away(exchange, problem_of(PROBLEM_UNAUTHORIZED));
    } else if (!idempotency_read(&exchange->idempotency, request, exchange->body)) {
        exchange_turn_away(exchange, problem_of(PROBLEM_BAD_KEY));
    } else if (exchange->route->access & ACCESS_PLAYER) {
        tokens_look_up(exchange_read(exchange, on_player), token);
    } else {
        staff_look_up(exchange_read(exchange, on_member), token);
    }
}

const struct webhook_secret *admission_secret(const struct api *api, const struct route *route)
{
    if (route->access & ACCESS_IDENTITY_PROVIDER) {
        return &api->options.identity_secret;
    }
    return route->access & ACCESS_PAYMENT_PROVIDER ? &api->options.payments_secret : NULL;
}

void admission_check(struct exchange *exchange, const struct http_request *request)
{
    struct api *api = exchange->api;
    unsigned access = exchange->route->access;
    bool database_away = runtime_database_is_away(api->runtime);
    const struct webhook_secret *secret = admission_secret(api, exchange->route);
    enum webhook_check signature =
        secret != NULL ? webhook_verify(secret, request, time(NULL)) : WEBHOOK_BAD_SIGNATURE;

    /* A provider's signed deliveries all come from one address. A probe counts, but a load balancer
     * would take its refusal for a node that is down. */
    bool admitted = signature == WEBHOOK_OK || allowances_admit_address(&exchange->asker, 1) ||
                    access & ACCESS_PROBE;
    struct problem problem;
    if (!admitted) {
        exchange_turn_away(exchange, problem_of(PROBLEM_RATE_LIMITED));
    } else if (secret != NULL && signature != WEBHOOK_OK) {
        problem_set(&problem, PROBLEM_BAD_SIGNATURE, "%s", webhook_check_detail(signature));
        exchange_turn_away(exchange, problem);
    } else if (!(access & (ACCESS_PROBE | ACCESS_PUBLIC)) && database_away) {
        exchange_turn_away(exchange, problem_of(PROBLEM_UNAVAILABLE));
    } else if (access & ACCESS_WITHOUT_TOKEN) {
        exchange_take_body(exchange, request);
        exchange_begin(exchange);
    } else {
        exchange_take_body(exchange, request);
        check_token(exchange, request);
    }
}
