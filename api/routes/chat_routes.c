/* A match's chat, for its players. */
#include <inttypes.h>
#include <string.h>

#include "api/json/input.h"
#include "api/routes/handlers.h"
#include "lobby/social/chat.h"

/* Through request_reject, so that the same Idempotency-Key works after the wait. */
static void refuse_hasty(struct rest_request *request, const json_t *refusal)
{
    int64_t wait_ms = json_integer_value(json_object_get(refusal, "wait_ms"));
    struct problem problem;
    problem_set(&problem, PROBLEM_RATE_LIMITED, "You are writing too fast. Wait %" PRId64 " s.",
                wait_ms / 1000 + 1);
    request_reject(request, problem);
}

static void refuse_silenced(struct rest_request *request, const json_t *refusal)
{
    json_t *until = json_object_get(refusal, "until");
    struct problem problem;
    problem_set(&problem, PROBLEM_SILENCED, "Support has silenced you until %s.",
                json_string_value(until));
    json_t *reply = problem_json(&problem);
    json_object_set(reply, "silenced_until", until);
    request_reply(request, problem.status, reply);
}

static void on_result(struct rest_request *request, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal == NULL) {
        request_reply_text(request, result.reply);
        return;
    }
    json_t *refusal = json_loads(result.reply, 0, NULL);
    if (strcmp(result.refusal, "rate_limited") == 0) {
        refuse_hasty(request, refusal);
    } else if (strcmp(result.refusal, "silenced") == 0) {
        refuse_silenced(request, refusal);
    } else {
        request_fail(request, problem_named(result.refusal));
    }
    json_decref(refusal);
}

static struct action chat_action(struct rest_request *request)
{
    return (struct action){request_write(request, on_result), request_stage(request, 200, NULL)};
}

void get_chat(struct rest_request *request)
{
    chat_read(request_read(request, on_result), request->caller.player.id, request->path_id);
}

void post_chat(struct rest_request *request)
{
    const char *text = NULL;
    struct problem problem;
    if (input_remark(request->body, "text", REQUIRED, CHAT_CHARACTERS_MAX, &text, &problem)) {
        chat_say(chat_action(request), request->caller.player.id, request->path_id, text);
    } else {
        request_fail(request, problem);
    }
}

void post_chat_mute(struct rest_request *request)
{
    chat_mute(chat_action(request), request->caller.player.id, request->path_id, true);
}

void post_chat_unmute(struct rest_request *request)
{
    chat_mute(chat_action(request), request->caller.player.id, request->path_id, false);
}

void post_chat_report(struct rest_request *request)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(request->body, &accused_id, &note, &problem)) {
        chat_report(chat_action(request), request->caller.player.id, request->path_id, accused_id,
                    note);
    } else {
        request_fail(request, problem);
    }
}
