/* Opening, joining and leaving, on any node: read a snapshot, decide with roster.h and
 * eligibility.h, and commit only if the snapshot still holds. If it does not, start again. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "ledger/pg/batch.h"
#include "ledger/pg/call.h"
#include "lobby/runtime/store.h"

/* On a busy node, players' snapshots are read together, and their changes commit together. */
struct seating_batches {
    struct pg_batch snapshots;
    struct pg_batch changes;
};

void seating_batches_init(struct seating_batches *batches, uv_loop_t *loop, int64_t window_ms);
void seating_batches_close(struct seating_batches *batches);

struct seating_snapshot {
    struct player_status player_status;
    struct match_record record; /* release with record_free */
    int64_t new_id;             /* for the lobby that is about to be opened */
    char now[TIMESTAMP_SIZE];
};

/* `lobby_id` is 0 to open one. */
void seating_find(struct seating_batches *batches, struct pg_call call, int64_t player_id,
                  int64_t lobby_id);
struct seating_snapshot seating_read_snapshot(const PGresult *rows);

/* Gives the snapshot the empty lobby that is about to be opened, in place of its roster. */
struct roster *seating_new_roster(struct seating_snapshot *snapshot, const struct terms *terms);

struct seating_change {
    const struct roster *roster;               /* as it is after the player came or went */
    const struct player_status *player_status; /* the player's, as decided on */
    int64_t owner;                             /* of a new lobby */
    const char *idempotency; /* from request_stage, or NULL; commits with the change */
};

/* An item for change_seating, for free(). */
char *seating_encode_change(const struct seating_change *change);

/* Gives one boolean: whether it committed. */
void seating_commit(struct seating_batches *batches, struct pg_call call,
                    const struct seating_change *change);

/* For eligibility alone. */
void seating_find_player(struct pg_call call, int64_t player_id);
struct player_status seating_read_player_status(const PGresult *rows);

/* Sends a statement whose one parameter is `json`, which it takes. */
void seating_send_json(struct pg_call call, const char *sql, json_t *json);
