#include "ledger/pg/action.h"

#include <string.h>

struct action_result action_read(const PGresult *rows)
{
    return (struct action_result){pg_text(rows, 0, 0), pg_text(rows, 0, 1)};
}

bool action_lost_key(const struct pg_reply *reply)
{
    return strcmp(reply->sqlstate, "BK001") == 0;
}
