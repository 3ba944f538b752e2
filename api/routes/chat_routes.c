/* A match's chat, and the reports about it that support decides. Its other limits are in its SQL
 * functions. */
#include <inttypes.h>
#include <string.h>

#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"
#include "engine/base/names.h"

enum {
    CHAT_CHARACTERS_MAX = 200,
    SILENCE_DAYS_MAX = 365,
};

/* Through request_reject, so that the same Idempotency-Key works after the wait. */
static void refuse_too_fast(struct rest_request *request, const json_t *refusal)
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
        refuse_too_fast(request, refusal);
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

static void get_chat(struct rest_request *request)
{
    ACTION_SEND((struct action){.call = request_read(request, on_result)}, "read_chat($2, $3, $4)",
                PG_INT(request->caller.player.id), PG_INT(request->path_id),
                PG_INT(CHAT_CHARACTERS_MAX));
}

static void post_chat(struct rest_request *request)
{
    const char *text = NULL;
    struct problem problem;
    if (input_user_text(request->body, "text", REQUIRED, CHAT_CHARACTERS_MAX, &text, &problem)) {
        ACTION_SEND(chat_action(request), "post_chat($2, $3, $4)",
                    PG_INT(request->caller.player.id), PG_INT(request->path_id), text);
    } else {
        request_fail(request, problem);
    }
}

static void post_chat_mute(struct rest_request *request)
{
    ACTION_SEND(chat_action(request), "set_mute($2, $3, $4)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id), "true");
}

static void post_chat_unmute(struct rest_request *request)
{
    ACTION_SEND(chat_action(request), "set_mute($2, $3, $4)", PG_INT(request->caller.player.id),
                PG_INT(request->path_id), "false");
}

static void post_chat_report(struct rest_request *request)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(request->body, &accused_id, &note, &problem)) {
        ACTION_SEND(chat_action(request), "report_chat($2, $3, $4, $5)",
                    PG_INT(request->caller.player.id), PG_INT(request->path_id), PG_INT(accused_id),
                    note);
    } else {
        request_fail(request, problem);
    }
}

static void get_chat_reports(struct rest_request *request)
{
    static const char *const NAMES[] = {"open", "decided"};
    struct pagination page;
    int filter =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "open or decided");
    if (filter < 0 || !pagination_read(request, ID_REPORT, &page)) {
        return;
    }
    if (filter == 0) {
        /* The queue runs oldest first, so its cursor is a lower bound. */
        int64_t after = page.before == INT64_MAX ? 0 : page.before;
        PG_SEND(pagination_show(request),
                "select chat_report_json(r) from chat_reports r "
                "where decided_at is null and id > $1 order by id limit $2",
                PG_INT(after), PG_INT(page.size + 1));
    } else {
        PG_SEND(pagination_show(request),
                "select chat_report_json(r) from chat_reports r "
                "where decision is not null and id < $1 order by id desc limit $2",
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_chat_report(struct rest_request *request)
{
    ACTION_SEND((struct action){.call = request_read(request, request_reply_action)},
                "read_chat_report($2)", PG_INT(request->path_id));
}

static void get_conduct(struct rest_request *request)
{
    PG_SEND(request_show(request), "select conduct_json($1)", PG_INT(request->path_id));
}

/* Days with another action are refused, or a suspension would be taken for one that ends. */
static bool read_decision(const json_t *body, const char **decision, int64_t *days,
                          struct problem *problem)
{
    static const char *const NAMES[] = {"dismiss", "silence", "suspend"};
    *decision = json_string_value(json_object_get(body, "action"));
    if (NAMES_FIND(NAMES, *decision) < 0) {
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "action must be dismiss, silence or suspend.");
    }
    if (strcmp(*decision, "silence") == 0) {
        return input_within(body, "days", 1, SILENCE_DAYS_MAX, days, problem);
    }
    return input_field(body, "days") == NULL ||
           problem_set(problem, PROBLEM_BAD_FIELD, "Only a silence takes days.");
}

static void post_chat_report_decision(struct rest_request *request)
{
    const char *decision = NULL;
    int64_t days = 0;
    struct problem problem;
    if (!read_decision(request->body, &decision, &days, &problem)) {
        request_fail(request, problem);
    } else if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_decide_chat_report($2, $3, $4, $5, nullif($6, 0))",
                          PG_INT(request->path_id), decision, PG_INT(days));
    }
}

static void post_unsilence(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_unsilence($2, $3, $4)", PG_INT(request->path_id));
    }
}

const struct route CHAT_ROUTES[] = {
    {"GET", "/v1/matches/{id}/chat", ACCESS_PLAYER, get_chat},
    {"POST", "/v1/matches/{id}/chat", ACCESS_PLAYER, post_chat},
    {"POST", "/v1/matches/{id}/chat/mute", ACCESS_PLAYER, post_chat_mute},
    {"POST", "/v1/matches/{id}/chat/unmute", ACCESS_PLAYER, post_chat_unmute},
    {"POST", "/v1/matches/{id}/chat/report", ACCESS_PLAYER, post_chat_report},
    {"GET", "/v1/staff/chat-reports", ACCESS_SUPPORT | ACCESS_AUDITOR, get_chat_reports},
    {"GET", "/v1/staff/chat-reports/{report_id}", ACCESS_SUPPORT | ACCESS_AUDITOR, get_chat_report},
    {"POST", "/v1/staff/chat-reports/{report_id}/decision", ACCESS_SUPPORT,
     post_chat_report_decision},
    {"GET", "/v1/staff/players/{player_id}/conduct", ACCESS_SUPPORT | ACCESS_AUDITOR, get_conduct},
    {"POST", "/v1/staff/players/{player_id}/unsilence", ACCESS_SUPPORT, post_unsilence},
    {0},
};
