#include "api/rest/staff_action.h"

#include "api/json/input.h"

const char *staff_action_reason(const struct rest_request *request)
{
    return json_string_value(json_object_get(request->body, "reason"));
}

bool staff_action_check_reason(struct rest_request *request)
{
    if (staff_action_reason(request) != NULL && staff_reason_valid(staff_action_reason(request))) {
        return true;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "reason must say why, in one line of up to %d bytes.",
                STAFF_REASON_MAX);
    request_fail(request, problem);
    return false;
}

bool staff_action_read_switch(struct rest_request *request, const char *key, bool *on)
{
    struct problem problem;
    if (!input_flag(request->body, key, REQUIRED, on, &problem)) {
        request_fail(request, problem);
        return false;
    }
    return staff_action_check_reason(request);
}
