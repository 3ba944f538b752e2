#include "ledger/pg/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *pg_int_text(char text[PG_INT_SIZE], int64_t value)
{
    (void)snprintf(text, PG_INT_SIZE, "%" PRId64, value);
    return text;
}

void pg_send(struct pg_call call, const char *sql, const char *const *params, int count)
{
    pg_pool_query_for(call.pool, call.owner, sql, params, count, call.done, call.context);
}

int64_t pg_int(const PGresult *rows, int row, int column)
{
    return strtoll(PQgetvalue(rows, row, column), NULL, 10);
}

bool pg_bool(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column)[0] == 't';
}

const char *pg_text(const PGresult *rows, int row, int column)
{
    return PQgetisnull(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}
