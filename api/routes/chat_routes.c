/* A match's chat, for its players. */
#include <inttypes.h>
#include <string.h>

#include "api/json/input.h"
#include "api/routes/handlers.h"
#include "lobby/social/chat.h"

/* Through exchange_turn_away, so that the same Idempotency-Key works after the wait. */
static void refuse_hasty(struct exchange *exchange, const json_t *refusal)
{
    int64_t wait_ms = json_integer_value(json_object_get(refusal, "wait_ms"));
    struct problem problem;
    problem_set(&problem, PROBLEM_RATE_LIMITED, "You are writing too fast. Wait %" PRId64 " s.",
                wait_ms / 1000 + 1);
    exchange_turn_away(exchange, problem);
}

static void refuse_silenced(struct exchange *exchange, const json_t *refusal)
{
    json_t *until = json_object_get(refusal, "until");
    struct problem problem;
    problem_set(&problem, PROBLEM_SILENCED, "Support has silenced you until %s.",
                json_string_value(until));
    json_t *reply = problem_json(&problem);
    json_object_set(reply, "silenced_until", until);
    exchange_reply(exchange, problem.status, reply);
}

static void on_result(struct exchange *exchange, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal == NULL) {
        exchange_reply_text(exchange, result.reply);
        return;
    }
    json_t *refusal = json_loads(result.reply, 0, NULL);
    if (strcmp(result.refusal, "rate_limited") == 0) {
        refuse_hasty(exchange, refusal);
    } else if (strcmp(result.refusal, "silenced") == 0) {
        refuse_silenced(exchange, refusal);
    } else {
        exchange_fail(exchange, problem_named(result.refusal));
    }
    json_decref(refusal);
}

static struct action chat_action(struct exchange *exchange)
{
    return (struct action){exchange_write(exchange, on_result),
                           exchange_stage(exchange, 200, NULL)};
}

void get_chat(struct exchange *exchange)
{
    chat_read(exchange_read(exchange, on_result), exchange->caller.player.id, exchange->path_id);
}

void post_chat(struct exchange *exchange)
{
    const char *text = NULL;
    struct problem problem;
    if (input_remark(exchange->body, "text", REQUIRED, CHAT_CHARACTERS_MAX, &text, &problem)) {
        chat_say(chat_action(exchange), exchange->caller.player.id, exchange->path_id, text);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_chat_mute(struct exchange *exchange)
{
    chat_mute(chat_action(exchange), exchange->caller.player.id, exchange->path_id, true);
}

void post_chat_unmute(struct exchange *exchange)
{
    chat_mute(chat_action(exchange), exchange->caller.player.id, exchange->path_id, false);
}

void post_chat_report(struct exchange *exchange)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(exchange->body, &accused_id, &note, &problem)) {
        chat_report(chat_action(exchange), exchange->caller.player.id, exchange->path_id,
                    accused_id, note);
    } else {
        exchange_fail(exchange, problem);
    }
}
