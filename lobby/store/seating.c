#include "lobby/store/seating.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lobby/store/decode.h"
#include "lobby/store/encode.h"

void seating_find(struct pg_call call, int64_t player_id, int64_t lobby_id)
{
    PG_SEND(call, "select * from seating_snapshot($1, nullif($2::bigint, 0))", PG_INT(player_id),
            PG_INT(lobby_id));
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

void seating_commit(struct pg_call call, const struct seating_change *change)
{
    char *lobby = encode_lobby(change->roster, change->owner);
    PG_SEND(call, "select change_seating($1, $2, $3, $4, nullif($5, ''))", lobby,
            PG_INT(change->player_status->player_id), PG_INT(change->player_status->version),
            change->idempotency, change->player_status->location);
    free(lobby);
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
