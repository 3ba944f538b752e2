/* Scheduling and cancelling arena tournaments. */
#include <string.h>
#include <time.h>

#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/json/terms_input.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/arena/arenas.h"

enum {
    DAY_MS = 24 * 60 * 60 * 1000,
    /* A form that was filled in with the present minute still means now. */
    START_GRACE_MS = 5 * 60 * 1000,
};

/* A misspelt start that was ignored would begin the arena at once. */
static bool check_fields(const json_t *body, struct problem *problem)
{
    static const char *const FIELDS[] = {"name",      "mode",        "clock",
                                         "starts_at", "duration_ms", "reason"};
    size_t known = 0;
    for (size_t i = 0; i < sizeof FIELDS / sizeof FIELDS[0]; i++) {
        known += json_object_get(body, FIELDS[i]) != NULL ? 1 : 0;
    }
    return known == json_object_size(body) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "Send only name, mode, clock, starts_at, duration_ms and reason.");
}

static bool read_name(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    return input_text(body, "name", REQUIRED, &plan->name, problem) &&
           ((staff_reason_valid(plan->name) && strlen(plan->name) <= ARENA_NAME_MAX) ||
            problem_set(problem, PROBLEM_BAD_FIELD, "name must be one line of 1 to %d bytes.",
                        ARENA_NAME_MAX));
}

static bool read_start(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    const char *text = NULL;
    if (!input_text(body, "starts_at", OPTIONAL, &text, problem)) {
        return false;
    }
    int64_t now_ms = (int64_t)time(NULL) * 1000;
    int64_t *start = &plan->starts_unix_ms;
    return text == NULL ||
           (rfc3339_parse_time(text, start) && *start >= now_ms - START_GRACE_MS &&
            *start <= now_ms + (int64_t)ARENA_NOTICE_MAX_DAYS * DAY_MS) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "starts_at must be an RFC 3339 time within the next %d days.",
                       ARENA_NOTICE_MAX_DAYS);
}

static bool read_plan(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    enum format format = FORMAT_DUEL;
    return check_fields(body, problem) && read_name(body, plan, problem) &&
           input_variant(body, &plan->mode, &format, problem) &&
           input_clock(body, &plan->clock, problem) && read_start(body, plan, problem) &&
           input_within(body, "duration_ms", ARENA_DURATION_MIN_MS, ARENA_DURATION_MAX_MS,
                        &plan->duration_ms, problem);
}

void post_arena(struct rest_request *request)
{
    if (!staff_action_check_reason(request)) {
        return;
    }
    struct arena_plan plan = {0};
    struct problem problem;
    if (read_plan(request->body, &plan, &problem)) {
        arenas_schedule(staff_action_of(request), &plan);
    } else {
        request_fail(request, problem);
    }
}

void post_arena_cancel(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        arenas_cancel(staff_action_of(request), request->path_id);
    }
}
