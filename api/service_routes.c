#include "api/handlers.h"
#include "api/state.h"

/* api/openapi.json, built in. */
extern const char *const openapi_texts[];

void get_health(struct exchange *exchange)
{
    exchange_reply_text(exchange, "{\"status\":\"ok\"}");
}

void get_readiness(struct exchange *exchange)
{
    if (host_is_ready(exchange->api->host)) {
        exchange_reply_text(exchange, "{\"status\":\"ready\"}");
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_UNAVAILABLE,
                "This node is starting, stopping, or cannot reach its database.");
    exchange_fail(exchange, problem);
}

void get_openapi(struct exchange *exchange)
{
    exchange_reply_text(exchange, openapi_texts[0]);
}
