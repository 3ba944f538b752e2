#include <stdlib.h>

#include "api/json/input.h"
#include "api/json/views.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "engine/base/memory.h"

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

static struct sign_in new_sign_in(struct rest_request *request)
{
    if (request->state == NULL) {
        request->state = memory_zeroed(1, TOKEN_SIZE);
        request->free_state = free;
    }
    token_new(request->state);
    return (struct sign_in){username_of(request), request->state,
                            API(request)->options.token_ttl_ms};
}

static void on_signed_in(struct rest_request *request, const PGresult *rows)
{
    struct signed_in signed_in = tokens_read_signed_in(rows);
    if (signed_in.player.id == 0) {
        bool named = username_of(request) != NULL;
        request_fail(request,
                     problem_of(named ? PROBLEM_USERNAME_TAKEN : PROBLEM_USERNAME_REQUIRED));
        return;
    }
    request_reply(request, 200,
                  json_pack("{s:s, s:I, s:o, s:b}", "token", (const char *)request->state,
                            "expires_in_ms", (json_int_t)API(request)->options.token_ttl_ms,
                            "player", view_player(&signed_in.player), "created",
                            signed_in.created));
}

static void on_verdict(void *context, const struct id_token_verdict *verdict)
{
    struct rest_request *request = context;
    if (verdict->status == ID_TOKEN_OK) {
        tokens_sign_in(request_write(request, on_signed_in), new_sign_in(request), verdict->issuer,
                       verdict->subject);
        return;
    }
    struct problem problem;
    problem_set(&problem,
                verdict->status == ID_TOKEN_REFUSED ? PROBLEM_BAD_ID_TOKEN : PROBLEM_ISSUER_AWAY,
                "%s", verdict->detail);
    request_fail(request, problem);
}

void post_sign_in(struct rest_request *request)
{
    struct problem problem;
    const char *id_token = NULL;
    if (input_text(request->body, "id_token", REQUIRED, &id_token, &problem) &&
        check_username(request, OPTIONAL, &problem)) {
        issuers_verify(API(request)->issuers, id_token, on_verdict, request);
    } else {
        request_fail(request, problem);
    }
}

void post_sandbox_sign_in(struct rest_request *request)
{
    struct problem problem;
    if (!check_username(request, REQUIRED, &problem)) {
        request_fail(request, problem);
        return;
    }
    const struct policy *policy = &API(request)->options.policy;
    const char *region = policy->regions.count > 0 ? policy->regions.entries[0].code : "US";
    tokens_sign_in_sandbox(request_write(request, on_signed_in), new_sign_in(request), region,
                           policy->terms_version);
}

void post_sign_out(struct rest_request *request)
{
    struct problem problem;
    bool everywhere = false;
    if (input_flag(request->body, "everywhere", OPTIONAL, &everywhere, &problem)) {
        tokens_sign_out(request_act(request), request->caller.player.id,
                        everywhere ? 0 : request->caller.token_id);
    } else {
        request_fail(request, problem);
    }
}
