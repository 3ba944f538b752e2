#include "lobby/accounts/idempotency.h"

#include <assert.h>

#include <jansson.h>

void remembered_reply_look_up(struct pg_call call, const char *caller, const char *key)
{
    PG_SEND(call,
            "select fingerprint, status, body, await_standby() from remembered_replies "
            "where caller = $1 and key = $2",
            caller, key);
}

bool remembered_reply_read(const PGresult *rows, struct ttable *memo)
{
    if (PQntuples(rows) == 0) {
        return false;
    }
    memo->fingerprint = pg_text(rows, 0, 0);
    memo->status = (int)pg_int(rows, 0, 1);
    memo->body = pg_text(rows, 0, 2);
    return true;
}

char *remembered_reply_encode(const struct ttable *memo)
{
    json_t *json =
        json_pack("{s:s, s:s, s:s, s:i, s:s*}", "caller", memo->caller, "key", memo->key,
                  "fingerprint", memo->fingerprint, "status", memo->status, "body", memo->body);
    char *encoded = json_dumps(json, JSON_COMPACT);
    assert(encoded != NULL);
    json_decref(json);
    return encoded;
}

void remembered_reply_store(struct pg_call call, const char *encoded)
{
    PG_SEND(call, "select remember_reply($1)", encoded);
}

bool remembered_reply_read_stored(const PGresult *rows)
{
    return pg_bool(rows, 0, 0);
}
