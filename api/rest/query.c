#include "api/rest/query.h"

const char *query_take(const struct exchange *exchange, const char *name,
                       char value[QUERY_VALUE_SIZE], size_t *taken)
{
    enum http_query_result result = exchange_query(exchange, name, value);
    *taken += result != HTTP_QUERY_ABSENT ? 1 : 0;
    return result == HTTP_QUERY_MALFORMED || value[0] != '\0' ? value : NULL;
}

bool query_took_all(const struct exchange *exchange, size_t taken, struct problem *problem)
{
    return taken == exchange_query_count(exchange) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "A parameter is unknown or given twice. See /v1/openapi.json.");
}
