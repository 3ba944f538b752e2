#include "ledger/pg/statement.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

struct pg_statement *pg_statement_new(const char *sql, const char *const *params, int count,
                                      pg_reply_fn done, void *context)
{
    assert(count >= 0);
    size_t size = sizeof(struct pg_statement) + (size_t)count * sizeof *params;
    for (int i = 0; i < count; i++) {
        size += params[i] != NULL ? strlen(params[i]) + 1 : 0;
    }
    struct pg_statement *statement = memory_allocate(size);
    *statement =
        (struct pg_statement){.sql = sql, .done = done, .context = context, .count = count};
    char *text = (char *)&statement->params[count];
    for (int i = 0; i < count; i++) {
        statement->params[i] = params[i] != NULL ? text : NULL;
        if (params[i] != NULL) {
            text = stpcpy(text, params[i]) + 1;
        }
    }
    return statement;
}

void pg_statement_finish(struct pg_statement *statement, const struct pg_reply *reply)
{
    statement->done(statement->context, reply);
    free(statement);
}
