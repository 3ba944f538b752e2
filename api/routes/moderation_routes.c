/* Reports about chat, for staff. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/social/moderation.h"

void get_chat_reports(struct exchange *exchange)
{
    static const char *const NAMES[] = {"open", "decided"};
    struct page page;
    int filter =
        page_read_status(exchange, NAMES, sizeof NAMES / sizeof NAMES[0], "open or decided");
    if (filter < 0 || !page_read(exchange, ID_REPORT, &page)) {
        return;
    }
    if (filter == 0) {
        /* The queue runs oldest first, so its cursor is a lower bound. */
        int64_t after = page.before == INT64_MAX ? 0 : page.before;
        moderation_open_reports(page_show(exchange), after, page.size + 1);
    } else {
        moderation_decided_reports(page_show(exchange), page.before, page.size + 1);
    }
}

void get_chat_report(struct exchange *exchange)
{
    moderation_report(exchange_read(exchange, exchange_reply_action), exchange->path_id);
}

void get_conduct(struct exchange *exchange)
{
    moderation_conduct(exchange_show(exchange), exchange->path_id);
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

void post_chat_report_decision(struct exchange *exchange)
{
    int decision = 0;
    int64_t days = 0;
    struct problem problem;
    if (!read_decision(exchange->body, &decision, &days, &problem)) {
        exchange_fail(exchange, problem);
    } else if (staff_action_check_reason(exchange)) {
        moderation_decide(staff_action_of(exchange), exchange->path_id,
                          (enum chat_decision)decision, days);
    }
}

void post_unsilence(struct exchange *exchange)
{
    if (staff_action_check_reason(exchange)) {
        moderation_unsilence(staff_action_of(exchange), exchange->path_id);
    }
}
