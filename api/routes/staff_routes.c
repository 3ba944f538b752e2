/* A member's own details, the staff log, and the switch that stops staking. */
#include <string.h>

#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"
#include "engine/base/names.h"
#include "engine/base/text.h"
#include "lobby/accounts/staff.h"

enum {
    FILTER_SIZE = 256
};

static void get_staff_member(struct rest_request *request)
{
    const struct member *member = &request->member;
    request_reply(request, 200,
                  json_pack("{s:o, s:s, s:s}", "id", id_json(ID_STAFF, member->id), "name",
                            member->name, "role", role_name(member->role)));
}

/* One that is absent or blank reads as "". */
static bool read_filter(const struct rest_request *request, const char *name,
                        char value[FILTER_SIZE], struct problem *problem)
{
    return (request_query_sized(request, name, value, FILTER_SIZE) != HTTP_QUERY_MALFORMED &&
            text_is_utf8(value, strlen(value))) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be text of up to %d bytes.", name,
                       FILTER_SIZE - 1);
}

static void get_staff_log(struct rest_request *request)
{
    static const char *const KINDS[] = {"", "change", "read"};
    static const char *const IS_READ[] = {"{f,t}", "{f}", "{t}"};
    char kind[FILTER_SIZE];
    char subject[FILTER_SIZE];
    char actor[FILTER_SIZE];
    struct problem problem;
    struct pagination page;
    if (!read_filter(request, "subject", subject, &problem) ||
        !read_filter(request, "actor", actor, &problem) ||
        !read_filter(request, "kind", kind, &problem)) {
        request_fail(request, problem);
        return;
    }
    int found = NAMES_FIND(KINDS, kind);
    if (found < 0) {
        problem_set(&problem, PROBLEM_BAD_FIELD, "kind must be change or read.");
        request_fail(request, problem);
    } else if (pagination_read(request, ID_STAFF_ACTION, &page)) {
        PG_SEND(pagination_show(request),
                "select list_staff_log($1, nullif($2, ''), nullif($3, ''), $4, $5)", IS_READ[found],
                subject, actor, PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void post_staff_staking(struct rest_request *request)
{
    bool paused = false;
    if (staff_action_read_switch(request, "paused", &paused)) {
        STAFF_ACTION_SEND(request, "staff_pause_staking($2, $3, $4)", PG_BOOL(paused));
    }
}

const struct route STAFF_ROUTES[] = {
    {"GET", "/v1/staff/me", ACCESS_STAFF, get_staff_member},
    {"GET", "/v1/staff/log", ACCESS_AUDITOR, get_staff_log},
    {"POST", "/v1/staff/staking", ACCESS_OPS, post_staff_staking},
    {0},
};
