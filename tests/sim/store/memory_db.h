/* The database, in memory. Each db_ function is one transaction, and mirrors the SQL function of
 * the same purpose in migrations/; tests/integration/store holds the two to one contract. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/store.h"
#include "tests/sim/world/virtual_clock.h"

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

struct memory_db {
    const struct virtual_clock *clock;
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

void db_init(struct memory_db *db, const struct virtual_clock *clock);
void db_free(struct memory_db *db);

/* Each is NULL if there is none. */
struct match_row *db_match(const struct memory_db *db, int64_t id);
struct node_row *db_node(const struct memory_db *db, int64_t id);
const struct event_row *db_last_event(const struct match_row *row);

struct player_status db_player_status(const struct memory_db *db, int64_t player_id);

/* The caller frees its events. */
struct match_record db_load(const struct memory_db *db, int64_t id);
struct match_record db_query(const struct memory_db *db, struct match_query query);

/* Money from outside, or back out. */
void db_fund(struct memory_db *db, int64_t player_id, int64_t change);

/* Stores a lobby as it is after the player came or went. A new one, at version 1, is given its id
 * here. Returns the id, or 0 if the lobby or the account changed first. */
int64_t db_change_seating(struct memory_db *db, const struct roster *wanted,
                          const struct player_status *player_status, int64_t owner);

/* Takes a new status, and leaves the live list if that is a final one. */
void db_set_status(struct memory_db *db, struct match_row *row, enum status status);

/* Interventions, in the database: migrations/functions/interventions.sql. */

/* It begins now. */
void db_add_intervention(struct memory_db *db, struct intervention_row row);

/* Whether it is about this match, under its present owner. */
bool intervention_covers(const struct intervention_row *row, const struct match_row *match);

/* Who runs what, in the database: migrations/functions/leases.sql. */

/* The caller frees `held`. */
struct owned_matches {
    struct owned_match *held;
    size_t count;
};

/* The caller frees its interventions. */
struct lease_reply db_renew_lease(struct memory_db *db, const struct lease_request *request);

/* Returns whether any other node is alive. */
bool db_retire(struct memory_db *db, int64_t node, bool planned);

struct owned_matches db_adopt(struct memory_db *db, int64_t node, struct overdue_node overdue);
struct owned_matches db_list_owned(const struct memory_db *db, int64_t node);

/* What an owner writes to the database: migrations/functions/commits.sql, one write at a time. */

struct commit {
    enum verdict verdict;
    bool is_new; /* false for a repeat, and for all that did not commit */
};

/* An append reads the epoch without a lock, so it may commit on the strength of an older one. */
struct commit db_append(struct memory_db *db, const struct write *write, int32_t epoch_read);

struct commit db_transact(struct memory_db *db, const struct write *write);
