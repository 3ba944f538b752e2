#include "api/json/input.h"
#include "api/json/views.h"
#include "api/routes/handlers.h"
#include "api/state.h"

/* NULL if none was sent. */
static const char *username_of(const struct exchange *exchange)
{
    return json_string_value(json_object_get(exchange->body, "username"));
}

static bool check_username(const struct exchange *exchange, enum need need, struct problem *problem)
{
    const char *username = NULL;
    if (!input_text(exchange->body, "username", need, &username, problem)) {
        return false;
    }
    *problem = problem_of(PROBLEM_BAD_USERNAME);
    return username == NULL || username_valid(username);
}

static struct sign_in new_sign_in(struct exchange *exchange)
{
    token_new(exchange->token);
    return (struct sign_in){username_of(exchange), exchange->token,
                            exchange->api->options.token_ttl_ms};
}

static void on_signed_in(struct exchange *exchange, const PGresult *rows)
{
    struct signed_in signed_in = tokens_read_signed_in(rows);
    if (signed_in.player.id == 0) {
        bool named = username_of(exchange) != NULL;
        exchange_fail(exchange,
                      problem_of(named ? PROBLEM_USERNAME_TAKEN : PROBLEM_USERNAME_REQUIRED));
        return;
    }
    exchange_reply(exchange, 200,
                   json_pack("{s:s, s:I, s:o, s:b}", "token", exchange->token, "expires_in_ms",
                             (json_int_t)exchange->api->options.token_ttl_ms, "player",
                             view_player(&signed_in.player), "created", signed_in.created));
}

static void on_verdict(void *context, const struct id_token_verdict *verdict)
{
    struct exchange *exchange = context;
    if (verdict->status == ID_TOKEN_OK) {
        tokens_sign_in(exchange_write(exchange, on_signed_in), new_sign_in(exchange),
                       verdict->issuer, verdict->subject);
        return;
    }
    struct problem problem;
    problem_set(&problem,
                verdict->status == ID_TOKEN_REFUSED ? PROBLEM_BAD_ID_TOKEN : PROBLEM_ISSUER_AWAY,
                "%s", verdict->detail);
    exchange_fail(exchange, problem);
}

void post_sign_in(struct exchange *exchange)
{
    struct problem problem;
    const char *id_token = NULL;
    if (input_text(exchange->body, "id_token", REQUIRED, &id_token, &problem) &&
        check_username(exchange, OPTIONAL, &problem)) {
        issuers_verify(exchange->api->issuers, id_token, on_verdict, exchange);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_sandbox_sign_in(struct exchange *exchange)
{
    struct problem problem;
    if (!check_username(exchange, REQUIRED, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    const struct policy *policy = &exchange->api->options.policy;
    const char *region = policy->regions.count > 0 ? policy->regions.entries[0].code : "US";
    tokens_sign_in_sandbox(exchange_write(exchange, on_signed_in), new_sign_in(exchange), region,
                           policy->terms_version);
}

void post_sign_out(struct exchange *exchange)
{
    struct problem problem;
    bool everywhere = false;
    if (input_flag(exchange->body, "everywhere", OPTIONAL, &everywhere, &problem)) {
        tokens_sign_out(exchange_act(exchange), exchange->caller.player.id,
                        everywhere ? 0 : exchange->caller.token_id);
    } else {
        exchange_fail(exchange, problem);
    }
}
