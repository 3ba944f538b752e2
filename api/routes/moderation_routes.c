/* Reports about chat, for staff. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/social/moderation.h"

void get_chat_reports(struct rest_request *request)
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
        moderation_open_reports(pagination_show(request), after, page.size + 1);
    } else {
        moderation_decided_reports(pagination_show(request), page.before, page.size + 1);
    }
}

void get_chat_report(struct rest_request *request)
{
    moderation_report(request_read(request, request_reply_action), request->path_id);
}

void get_conduct(struct rest_request *request)
{
    moderation_conduct(request_show(request), request->path_id);
}

/* Days with another action are refused, or a suspension would be taken for one that ends. */
static bool read_decision(const json_t *body, int *decision, int64_t *days, struct problem *problem)
{
    *decision = chat_decision_named(json_string_value(json_object_get(body, "action")));
    if (*decision < 0) {
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "action must be dismiss, silence or suspend.");
    }
    if (*decision == CHAT_SILENCE) {
        return input_within(body, "days", 1, SILENCE_DAYS_MAX, days, problem);
    }
    return input_field(body, "days") == NULL ||
           problem_set(problem, PROBLEM_BAD_FIELD, "Only a silence takes days.");
}

void post_chat_report_decision(struct rest_request *request)
{
    int decision = 0;
    int64_t days = 0;
    struct problem problem;
    if (!read_decision(request->body, &decision, &days, &problem)) {
        request_fail(request, problem);
    } else if (staff_action_check_reason(request)) {
        moderation_decide(staff_action_of(request), request->path_id, (enum chat_decision)decision,
                          days);
    }
}

void post_unsilence(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        moderation_unsilence(staff_action_of(request), request->path_id);
    }
}
