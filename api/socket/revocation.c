#include "api/socket/revocation.h"

#include <stdlib.h>

#include "api/state.h"
#include "lobby/accounts/tokens.h"
#include "lobby/memory.h"
#include "lobby/store/encode.h"

/* The rows are in rising order. */
static bool is_listed(const PGresult *rows, int64_t token_id)
{
    int low = 0;
    int high = PQntuples(rows);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (pg_int(rows, middle, 0) < token_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < PQntuples(rows) && pg_int(rows, low, 0) == token_id;
}

static void on_ended(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    if (reply->status != PG_OK) {
        api->revocation.owed = true;
        return;
    }
    for (struct session *session = api->sessions.by_id; session != NULL;
         session = session->hh.next) {
        if (is_listed(reply->rows, session->token_id)) {
            session_turn_away(session, PROBLEM_SIGNED_OUT);
        }
    }
}

void revocation_check(struct api *api, int64_t player_id)
{
    int64_t *ids = memory_zeroed(HASH_COUNT(api->sessions.by_id), sizeof *ids);
    size_t count = 0;
    for (struct session *session = api->sessions.by_id; session != NULL;
         session = session->hh.next) {
        if (session->player_id != 0 && (player_id == 0 || session->player_id == player_id)) {
            ids[count++] = session->token_id;
        }
    }
    if (count > 0) {
        char *array = encode_ids(ids, count);
        tokens_find_ended((struct pg_call){api->options.reads, on_ended, api, PG_NODE}, array);
        free(array);
    }
    free(ids);
}
