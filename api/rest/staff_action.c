#include "api/rest/staff_action.h"

#include "api/json/input.h"

static const char *reason_of(const struct exchange *exchange)
{
    return json_string_value(json_object_get(exchange->body, "reason"));
}

bool staff_action_check_reason(struct exchange *exchange)
{
    if (reason_of(exchange) != NULL && staff_reason_valid(reason_of(exchange))) {
        return true;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_BAD_FIELD, "reason must say why, in one line of up to %d bytes.",
                STAFF_REASON_MAX);
    exchange_fail(exchange, problem);
    return false;
}

bool staff_action_read_switch(struct exchange *exchange, const char *key, bool *on)
{
    struct problem problem;
    if (!input_flag(exchange->body, key, REQUIRED, on, &problem)) {
        exchange_fail(exchange, problem);
        return false;
    }
    return staff_action_check_reason(exchange);
}

struct staff_action staff_action_of(struct exchange *exchange)
{
    return (struct staff_action){exchange_act(exchange), exchange->member.id, reason_of(exchange)};
}
