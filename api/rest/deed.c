#include "api/rest/deed.h"

#include "api/wire/input.h"

static const char *reason_of(const struct exchange *exchange)
{
    return json_string_value(json_object_get(exchange->body, "reason"));
}

bool deed_check_reason(struct exchange *exchange)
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

bool deed_read_switch(struct exchange *exchange, const char *key, bool *on)
{
    struct problem problem;
    if (!input_flag(exchange->body, key, REQUIRED, on, &problem)) {
        exchange_fail(exchange, problem);
        return false;
    }
    return deed_check_reason(exchange);
}

struct deed deed_of(struct exchange *exchange)
{
    return (struct deed){exchange_act(exchange), exchange->member.id, reason_of(exchange)};
}
