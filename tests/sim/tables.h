/* The database, in memory. Each function is one transaction, and mirrors the SQL function of the
 * same purpose in migrations/; tests/integration/store holds the two to one contract. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/store.h"
#include "tests/sim/timeline.h"

enum {
    WALLETS_MAX = 128
};

struct wallet_row {
    int64_t available;
    int64_t version;
    int64_t match_id; /* the engagement */
    int64_t locked_until_ms;
    int strikes;
    int64_t struck_ms[STRIKES_MAX]; /* newest first */
};

struct event_row {
    struct event event;
    int32_t epoch;
    int64_t at_ms;
};

struct match_row {
    struct roster roster;
    int64_t owner;
    int32_t epoch;
    int64_t orphaned_ms; /* NEVER_MS if it never was */
    bool handed_over;

    struct event_row *events;
    uint32_t event_count;
    struct decision decided; /* an ending that found a wallet locked */
    int32_t *unseated_versions;
    size_t unseated_count;

    /* The pot, and whether its two keys are taken. */
    int64_t held;
    bool pot_opened;
    bool pot_closed;

    TAILQ_ENTRY(match_row) live;
};

struct node_row {
    int64_t id;
    const char *socket_url;
    int64_t beats;
    int64_t renewed_ms;
    int64_t lease_until_ms;
    bool retired;
};

struct intervention_row {
    enum intervention_kind kind;
    int64_t node; /* 0 for any, and likewise the match */
    int64_t match_id;
    bool seconded;
    int64_t began_ms;
    int64_t ended_ms; /* may lie ahead */
};

struct tables {
    const struct timeline *clock;
    struct wallet_row wallets[WALLETS_MAX + 1]; /* by id, from 1 */
    int64_t fees;
    struct match_row **matches; /* by id - 1 */
    int64_t match_count;
    TAILQ_HEAD(, match_row) live;
    struct node_row *nodes;
    size_t node_count;
    struct intervention_row *interventions; /* by id - 1 */
    size_t intervention_count;
};

void tables_init(struct tables *tables, const struct timeline *clock);
void tables_free(struct tables *tables);

/* Each is NULL if there is none. */
struct match_row *tables_match(const struct tables *tables, int64_t id);
struct node_row *tables_node(const struct tables *tables, int64_t id);
const struct event_row *tables_last_event(const struct match_row *row);

struct player_status tables_player_status(const struct tables *tables, int64_t player_id);

/* The caller frees its events. */
struct match_record tables_load(const struct tables *tables, int64_t id);

/* Money from outside, or back out. */
void tables_fund(struct tables *tables, int64_t player_id, int64_t change);

/* Stores a lobby as it is after the player came or went. A new one, at version 1, is given its id
 * here. Returns the id, or 0 if the lobby or the account changed first. */
int64_t tables_change_seating(struct tables *tables, const struct roster *wanted,
                              const struct player_status *player_status, int64_t owner);

/* Takes a new status, and leaves the live list if that is a final one. */
void tables_set_status(struct tables *tables, struct match_row *row, enum status status);
