#include "ledger/pg/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *pg_int_text(char text[PG_INT_SIZE], int64_t value)
{
    (void)snprintf(text, PG_INT_SIZE, "%" PRId64, value);
    return text;
}

void pg_send(struct pg_call call, const char *sql, const char *const *params, int count)
{
    pg_pool_query_for(call.pool, call.owner, sql, params, count, call.done, call.context);
}

struct action_result action_read(const PGresult *rows)
{
    return (struct action_result){pg_text(rows, 0, 0), pg_text(rows, 0, 1)};
}

bool action_lost_key(const struct pg_reply *reply)
{
    return strcmp(reply->sqlstate, "BK001") == 0;
}
