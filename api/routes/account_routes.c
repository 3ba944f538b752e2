/* Signing in and out, a player's own account, responsible gaming, and identity verification. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/auth/issuers.h"
#include "api/auth/webhook.h"
#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/routes.h"
#include "engine/base/memory.h"
#include "lobby/accounts/rank.h"

enum {
    COOLING_DAYS_MIN = 1,
    COOLING_DAYS_MAX = 42,
};

/* NULL if none was sent. */
static const char *username_of(const struct rest_request *request)
{
    return json_string_value(json_object_get(request->body, "username"));
}

static bool check_username(const struct rest_request *request, enum need need,
                           struct problem *problem)
{
    const char *username = NULL;
    if (!input_text(request->body, "username", need, &username, problem)) {
        return false;
    }
    *problem = problem_of(PROBLEM_BAD_USERNAME);
    return username == NULL || username_valid(username);
}

/* The request keeps the token for its reply. */
static const char *new_token(struct rest_request *request)
{
    if (request->state == NULL) {
        request->state = memory_zeroed(1, TOKEN_SIZE);
        request->free_state = free;
    }
    token_new(request->state);
    return request->state;
}

static void on_signed_in(struct rest_request *request, const PGresult *rows)
{
    const struct account_deps *deps = request->deps;
    struct player player = tokens_read_player(rows, 0);
    if (player.id == 0) {
        bool named = username_of(request) != NULL;
        request_fail(request,
                     problem_of(named ? PROBLEM_USERNAME_TAKEN : PROBLEM_USERNAME_REQUIRED));
        return;
    }
    request_reply(request, 200,
                  json_pack("{s:s, s:I, s:o, s:b}", "token", (const char *)request->state,
                            "expires_in_ms", (json_int_t)deps->token_ttl_ms, "player",
                            view_player(&player), "created", pg_bool(rows, 0, 2)));
}

static void on_id_token_offered(struct rest_request *request, const PGresult *rows)
{
    if (pg_bool(rows, 0, 3)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_ID_TOKEN,
                    "The token has been used or has expired. Get a new one from its issuer.");
        request_fail(request, problem);
    } else {
        on_signed_in(request, rows);
    }
}

static void on_verdict(void *context, const struct id_token_verdict *verdict)
{
    struct rest_request *request = context;
    const struct account_deps *deps = request->deps;
    if (verdict->status == ID_TOKEN_OK) {
        /* An issuer is a URL and holds no space, so no two pairs give one text. */
        struct buffer pair = {0};
        buffer_printf(&pair, "%s %s", verdict->issuer, verdict->subject);
        const char *token = new_token(request);
        PG_SEND(request_write(request, on_id_token_offered),
                "select * from sign_in_once(decode($1, 'hex'), to_timestamp($2), "
                "decode($3, 'hex'), $4, decode($5, 'hex'), $6, $7)",
                verdict->digest, PG_INT(verdict->refused_from_s), DIGEST_OF(pair.data),
                username_of(request), DIGEST_OF(token), PG_INT(deps->token_ttl_ms),
                PG_INT(SANDBOX_PLAY_MONEY));
        buffer_release(&pair);
        return;
    }
    struct problem problem;
    problem_set(&problem,
                verdict->status == ID_TOKEN_REFUSED ? PROBLEM_BAD_ID_TOKEN : PROBLEM_ISSUER_AWAY,
                "%s", verdict->detail);
    request_fail(request, problem);
}

static void post_sign_in(struct rest_request *request)
{
    const struct account_deps *deps = request->deps;
    struct problem problem;
    const char *id_token = NULL;
    if (input_text(request->body, "id_token", REQUIRED, &id_token, &problem) &&
        check_username(request, OPTIONAL, &problem)) {
        issuers_verify(deps->issuers, id_token, on_verdict, request);
    } else {
        request_fail(request, problem);
    }
}

static void post_sandbox_sign_in(struct rest_request *request)
{
    const struct account_deps *deps = request->deps;
    struct problem problem;
    if (!check_username(request, REQUIRED, &problem)) {
        request_fail(request, problem);
        return;
    }
    const struct policy *policy = deps->policy;
    const char *region = policy->regions.count > 0 ? policy->regions.entries[0].code : "US";
    const char *token = new_token(request);
    PG_SEND(request_write(request, on_signed_in),
            "select * from sandbox_sign_in($1, decode($2, 'hex'), $3, $4, $5, $6)",
            username_of(request), DIGEST_OF(token), PG_INT(deps->token_ttl_ms),
            PG_INT(SANDBOX_PLAY_MONEY), region, policy->terms_version);
}

static void post_sign_out(struct rest_request *request)
{
    struct problem problem;
    bool everywhere = false;
    if (input_flag(request->body, "everywhere", OPTIONAL, &everywhere, &problem)) {
        ACTION_SEND(request_act(request), "sign_out($2, nullif($3::bigint, 0))",
                    PG_INT(request->caller.player.id),
                    PG_INT(everywhere ? 0 : request->caller.token_id));
    } else {
        request_fail(request, problem);
    }
}

static void on_caller_confirmed(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    const struct caller *caller = &request->caller;
    json_t *me = view_player(&caller->player);
    json_object_set_new(me, "rating", json_integer(caller->rating));
    json_object_set_new(me, "rank", json_string(rank_name(caller->rating)));
    json_object_set_new(me, "match_id", id_json(ID_MATCH, caller->match_id));
    request_reply(request, 200, me);
}

static void get_me(struct rest_request *request)
{
    /* A token's look-up does not wait for the standby, since most requests go on to a statement
     * that does. */
    pg_send(request_read(request, on_caller_confirmed), "select await_standby()", NULL, 0);
}

static void get_account(struct rest_request *request)
{
    PG_SEND(request_show(request), "select account_json($1), await_standby()",
            PG_INT(request->caller.player.id));
}

static void get_activity(struct rest_request *request)
{
    PG_SEND(request_show(request), "select activity_json($1), await_standby()",
            PG_INT(request->caller.player.id));
}

static void post_terms(struct rest_request *request)
{
    const struct account_deps *deps = request->deps;
    const char *current = deps->policy->terms_version;
    const char *version = NULL;
    struct problem problem;
    if (!input_text(request->body, "version", REQUIRED, &version, &problem)) {
        request_fail(request, problem);
    } else if (strcmp(version, current) != 0) {
        problem_set(&problem, PROBLEM_OLD_TERMS, "The current terms are version %s.", current);
        request_fail(request, problem);
    } else {
        ACTION_SEND(request_act(request), "accept_terms($2, $3)", PG_INT(request->caller.player.id),
                    version);
    }
}

static void get_budgets(struct rest_request *request)
{
    PG_SEND(request_show(request), "select budgets_json($1), await_standby()",
            PG_INT(request->caller.player.id));
}

#define BUDGET_KINDS \
    "stake, loss_day, loss_week, loss_month, deposit_day, deposit_week and deposit_month"

/* Here an unknown field is refused: a misspelt budget would leave a player feeling safe. */
static bool check_budgets(json_t *body, struct problem *problem)
{
    const char *name = NULL;
    const json_t *limit = NULL;
    int64_t amount = 0;
    problem_set(problem, PROBLEM_BAD_FIELD,
                "Send one or more of " BUDGET_KINDS ", each an amount or null.");
    json_object_foreach (body, name, limit) {
        if (budget_kind_named(name) < 0 ||
            (!json_is_null(limit) && !input_amount(body, name, &amount, problem))) {
            return false;
        }
    }
    return json_object_size(body) > 0;
}

static void post_budgets(struct rest_request *request)
{
    struct problem problem;
    if (!check_budgets(request->body, &problem)) {
        request_fail(request, problem);
        return;
    }
    char *budgets = reply_text(json_incref(request->body));
    ACTION_SEND(request_act(request), "set_budgets($2, $3)", PG_INT(request->caller.player.id),
                budgets);
    free(budgets);
}

static void post_cancel_pending(struct rest_request *request)
{
    struct problem problem;
    const char *kind = json_string_value(json_object_get(request->body, "kind"));
    if (kind != NULL && budget_kind_named(kind) >= 0) {
        ACTION_SEND(request_act(request), "cancel_pending_budget($2, $3)",
                    PG_INT(request->caller.player.id), kind);
    } else {
        problem_set(&problem, PROBLEM_BAD_FIELD, "kind must be one of " BUDGET_KINDS ".");
        request_fail(request, problem);
    }
}

static void post_cool_off(struct rest_request *request)
{
    struct problem problem;
    int64_t days = 0;
    if (input_within(request->body, "days", COOLING_DAYS_MIN, COOLING_DAYS_MAX, &days, &problem)) {
        ACTION_SEND(request_act(request), "take_break($2, $3, null)",
                    PG_INT(request->caller.player.id), PG_INT(days));
    } else {
        request_fail(request, problem);
    }
}

static void post_self_exclusion(struct rest_request *request)
{
    struct problem problem;
    int64_t months = 0;
    if (input_within(request->body, "months", EXCLUSION_MONTHS_MIN, EXCLUSION_MONTHS_MAX, &months,
                     &problem)) {
        ACTION_SEND(request_act(request), "take_break($2, null, $3)",
                    PG_INT(request->caller.player.id), PG_INT(months));
    } else {
        request_fail(request, problem);
    }
}

static void post_close(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "close_account($2)", PG_INT(request->caller.player.id));
}

static void on_blocks(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, json_pack("{s:o, s:s}", "id",
                                               id_json(ID_PLAYER, pg_int(rows, row, 0)), "username",
                                               pg_text(rows, row, 1)));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

static void get_blocks(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_PLAYER, &page)) {
        PG_SEND(request_read(request, on_blocks),
                "select blocked_id, display_name(blocked_id) from blocks "
                "where player_id = $1 and blocked_id < $2 order by blocked_id desc limit $3",
                PG_INT(request->caller.player.id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void post_block(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "set_block($2, $3, $4)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id), "true");
}

static void post_unblock(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "set_block($2, $3, $4)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id), "false");
}

/* The identity provider's deliveries. The router has checked their signatures. They may be
 * repeated, and come in any order. */

/* A verdict from the future would shut out every true one until then. */
static bool read_timestamp(const json_t *body, int64_t *unix_ms, struct problem *problem)
{
    const char *text = NULL;
    return input_text(body, "timestamp", REQUIRED, &text, problem) &&
           ((rfc3339_parse_time(text, unix_ms) &&
             *unix_ms / 1000 <= time(NULL) + WEBHOOK_TOLERANCE_S) ||
            problem_set(
                problem, PROBLEM_BAD_FIELD,
                "timestamp must be the RFC 3339 time of the verdict, and not in the future."));
}

static void on_verified(struct rest_request *request, const PGresult *rows)
{
    /* The provider is not shown the account, which holds more than it told us. */
    const char *refusal = action_read(rows).refusal;
    if (refusal != NULL) {
        request_fail(request, problem_named(refusal));
    } else {
        request_reply(request, 200, json_pack("{s:s}", "status", "accepted"));
    }
}

static void take_verdict(struct rest_request *request, bool verified)
{
    const json_t *data = json_object_get(request->body, "data");
    struct verification verification = {0};
    const char *player_id = NULL;
    const char *person_id = NULL;
    int64_t decided_ms = 0;
    struct problem problem;
    if (!read_timestamp(request->body, &decided_ms, &problem) ||
        !input_text(data, "player_id", REQUIRED, &player_id, &problem) ||
        !input_text(data, "person_id", OPTIONAL, &person_id, &problem) ||
        (verified && !input_verification(data, &verification, &problem))) {
        request_fail(request, problem);
        return;
    }
    verification.player_id = id_parse(ID_PLAYER, player_id);
    ACTION_SEND((struct action){.call = request_write(request, on_verified)},
                "verify_player($2, to_timestamp($3::bigint / 1000.0), $4, nullif($5, ''), $6)",
                PG_INT(verification.player_id), PG_INT(decided_ms), verification.birth_date,
                verification.region, person_id);
}

static void post_identity_webhook(struct rest_request *request)
{
    const char *type = NULL;
    struct problem problem;
    if (!input_text(request->body, "type", REQUIRED, &type, &problem)) {
        request_fail(request, problem);
    } else if (strcmp(type, "identity.verified") == 0 || strcmp(type, "identity.revoked") == 0) {
        take_verdict(request, strcmp(type, "identity.verified") == 0);
    } else {
        /* An error would only have the provider send it again for days. */
        request_reply_text(request, "{\"status\":\"ignored\"}");
    }
}

/* A sandbox's stand-in for that provider believes whatever the player says. */
static void post_sandbox_identity(struct rest_request *request)
{
    struct problem problem;
    bool verified = true;
    if (!input_flag(request->body, "verified", OPTIONAL, &verified, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct timespec now;
    struct tm utc;
    char seconds[sizeof "2030-01-31T12:00:00"];
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &utc));
    json_object_set_new(request->body, "player_id", id_json(ID_PLAYER, request->caller.player.id));
    /* It would let a player bring their own breaks and debts on a stranger. */
    json_object_del(request->body, "person_id");
    request->body =
        json_pack("{s:o, s:o}", "timestamp",
                  json_sprintf("%s.%03ldZ", seconds, now.tv_nsec / 1000000), "data", request->body);
    take_verdict(request, verified);
}

const struct route ACCOUNT_ROUTES[] = {
    {"POST", "/v1/sign-in", ACCESS_SIGN_IN, post_sign_in},
    {"POST", "/v1/sandbox/sign-in", ACCESS_SANDBOX, post_sandbox_sign_in},
    {"POST", "/v1/sign-out", ACCESS_PLAYER, post_sign_out},
    {"GET", "/v1/me", ACCESS_PLAYER, get_me},
    {"GET", "/v1/me/account", ACCESS_PLAYER, get_account},
    {"GET", "/v1/me/activity", ACCESS_PLAYER, get_activity},
    {"POST", "/v1/me/terms", ACCESS_PLAYER, post_terms},
    {"GET", "/v1/me/budgets", ACCESS_PLAYER, get_budgets},
    {"POST", "/v1/me/budgets", ACCESS_PLAYER, post_budgets},
    {"POST", "/v1/me/budgets/cancel-pending", ACCESS_PLAYER, post_cancel_pending},
    {"POST", "/v1/me/cool-off", ACCESS_PLAYER, post_cool_off},
    {"POST", "/v1/me/self-exclusion", ACCESS_PLAYER, post_self_exclusion},
    {"POST", "/v1/me/close", ACCESS_PLAYER, post_close},
    {"GET", "/v1/me/blocks", ACCESS_PLAYER, get_blocks},
    {"POST", "/v1/players/{player_id}/block", ACCESS_PLAYER, post_block},
    {"POST", "/v1/players/{player_id}/unblock", ACCESS_PLAYER, post_unblock},
    {"POST", "/v1/sandbox/identity", ACCESS_SANDBOX | ACCESS_PLAYER, post_sandbox_identity},
    {"POST", "/v1/webhooks/identity", ACCESS_IDENTITY_PROVIDER, post_identity_webhook},
    {0},
};
