#include "lobby/store/seating.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "lobby/store/decode.h"
#include "lobby/store/encode.h"

void seating_batches_init(struct seating_batches *batches, uv_loop_t *loop, int64_t window_ms)
{
    pg_batch_init(&batches->snapshots, loop, "select * from seating_snapshots($1)", window_ms);
    pg_batch_init(&batches->changes, loop, "select * from change_seating($1)", window_ms);
}

void seating_batches_close(struct seating_batches *batches)
{
    pg_batch_close(&batches->snapshots);
    pg_batch_close(&batches->changes);
}

void seating_find(struct seating_batches *batches, struct pg_call call, int64_t player_id,
                  int64_t lobby_id)
{
    char *item = memory_printf("{\"player\":%" PRId64 ",\"lobby\":%s}", player_id,
                               lobby_id != 0 ? PG_INT(lobby_id) : "null");
    pg_batch_send(&batches->snapshots, call, item);
    free(item);
}

struct seating_snapshot seating_read_snapshot(const PGresult *rows)
{
    struct seating_snapshot snapshot = {
        .player_status = seating_read_player_status(rows),
        .record = record_decode(pg_text(rows, 0, 1)),
        .new_id = pg_int(rows, 0, 2),
    };
    (void)snprintf(snapshot.now, sizeof snapshot.now, "%s", pg_text(rows, 0, 3));
    return snapshot;
}

struct roster *seating_new_roster(struct seating_snapshot *snapshot, const struct terms *terms)
{
    struct roster *roster = &snapshot->record.roster;
    *roster = roster_new(snapshot->new_id, terms);
    memcpy(roster->created_at, snapshot->now, sizeof roster->created_at);
    return roster;
}

char *seating_encode_change(const struct seating_change *change)
{
    const struct player_status *status = change->player_status;
    char *lobby = encode_lobby(change->roster, change->owner);
    /* A region holds nothing that JSON would escape. */
    char *item =
        memory_printf("{\"lobby\":%s,\"player\":%" PRId64 ",\"account_version\":%" PRId64
                      ",\"reply\":%s,\"location\":\"%s\"}",
                      lobby, status->player_id, status->version,
                      change->idempotency != NULL ? change->idempotency : "null", status->location);
    free(lobby);
    return item;
}

void seating_commit(struct seating_batches *batches, struct pg_call call,
                    const struct seating_change *change)
{
    char *item = seating_encode_change(change);
    pg_batch_send(&batches->changes, call, item);
    free(item);
}

void seating_find_player(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select player_status($1, '{}'), await_standby()", PG_INT(player_id));
}

struct player_status seating_read_player_status(const PGresult *rows)
{
    struct player_status player_status;
    bool found = player_status_decode(pg_text(rows, 0, 0), &player_status);
    assert(found); /* a wallet is never deleted */
    return player_status;
}

void seating_send_json(struct pg_call call, const char *sql, json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    assert(text != NULL);
    json_decref(json);
    PG_SEND(call, sql, text);
    free(text);
}
