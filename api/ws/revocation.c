#include "api/ws/revocation.h"

#include <stdlib.h>

#include "api/state.h"
#include "engine/base/memory.h"
#include "lobby/accounts/tokens.h"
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

/* The sockets of one player, or with 0 all of them. */
struct check {
    struct api *api;
    int64_t player_id;
};

static struct session *first_of(struct check check)
{
    return check.player_id != 0 ? session_of_player(check.api, check.player_id)
                                : check.api->sessions.by_id;
}

static struct session *next_of(struct check check, const struct session *session)
{
    return check.player_id != 0 ? LIST_NEXT(session, of_player) : session->hh.next;
}

static void on_ended(void *context, const struct pg_reply *reply)
{
    struct check check = *(struct check *)context;
    free(context);
    if (reply->status != PG_OK) {
        check.api->revocation.owed = true;
        return;
    }
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        if (is_listed(reply->rows, each->token_id)) {
            session_turn_away(each, PROBLEM_SIGNED_OUT);
        }
    }
}

void revocation_check(struct api *api, int64_t player_id)
{
    struct check check = {api, player_id};
    size_t count = 0;
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        count += each->player_id != 0;
    }
    if (count == 0) {
        return;
    }
    int64_t *ids = memory_zeroed(count, sizeof *ids);
    count = 0;
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        if (each->player_id != 0) {
            ids[count++] = each->token_id;
        }
    }
    char *array = encode_ids(ids, count);
    void *context = memory_copy(&check, sizeof check);
    tokens_find_ended((struct pg_call){api->options.reads, on_ended, context, PG_NODE}, array);
    free(array);
    free(ids);
}
