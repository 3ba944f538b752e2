/* One lobby or match in this node's memory.
 *
 * An open table is ours to run, or is over and only answering its inbox. Any other is a place for
 * requests to wait while we find out whose the match is.
 *
 * Whatever happens to a table ends in table_advance, which looks at its state afresh, does the
 * next thing and books its next wake-up. It may free the table, and so may all that call it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <uthash.h>

#include "lobby/match/heartbeat.h"
#include "lobby/match/match.h"
#include "lobby/runtime/computer.h"
#include "lobby/runtime/store.h"
#include "lobby/runtime/timer_heap.h"
#include "lobby/seating/ready_check.h"

struct runtime;
struct letter;
struct pending;

/* The socket side of a seat. */
struct place {
    uint64_t socket_id; /* 0 if none */
    uint64_t address;
    int64_t closed_ms; /* when its last socket closed, or was replaced */
    bool local;
    bool told_connected;
    struct heartbeat link;
};

struct table {
    struct appointment appointment;
    struct runtime *runtime;
    int64_t id;
    UT_hash_handle hh;
    int64_t wake_ms; /* gathered during an advance */

    bool open;
    bool unconfirmed; /* adopted; an earlier owner's last write could still land */
    int32_t epoch;
    struct match match;
    struct ready_check check;
    struct place places[SEATS_MAX]; /* an account has the place of its first seat */
    struct thought thought;

    TAILQ_HEAD(, letter) inbox;

    struct pending *pending; /* the one write under way */
    bool pending_is_ours;    /* it came back busy, and waits here for retry_ms */
    int64_t retry_ms;

    bool load_is_urgent; /* it is ours, or one of its own players is waiting */
    bool load_queued;
    bool load_queued_urgent;
    bool load_sent;
    bool owed_record; /* a write was stale, or the last record came during one: decide nothing */
    TAILQ_ENTRY(table) load_queue;
    int64_t seen_owner; /* while not open: as of the last load */
    int64_t seen_beats;

    bool parked;
    LIST_ENTRY(table) parking;
    bool wants_any_sound; /* a verdict waits to hear from the loser's socket */
};

/* NULL if it is not in memory. */
struct table *table_find(const struct runtime *runtime, int64_t id);

/* Finds the table, or makes one that is not open. */
struct table *table_get(struct runtime *runtime, int64_t id);

/* Frees it whatever its state, telling nobody. */
void table_free(struct table *table);

void table_advance(struct table *table);

/* Within an advance: whether `at_ms` has come. If not, the table wakes then. */
bool table_reached(struct table *table, int64_t at_ms);

/* Within an advance: whether `deadline_ms` has passed, with us sound at the time. If not, the
 * table advances again when that may have changed. */
bool table_may_enforce(struct table *table, int64_t deadline_ms);

/* Within an advance: whether each token that came by `at_ms` has been checked. If not, likewise. */
bool table_knows_senders(struct table *table, int64_t at_ms);

/* Within an advance: whether we may act as the owner. If not, likewise. */
bool table_may_act(struct table *table);

/* Starts the table's one write. The id and the epoch are filled in. */
void table_write(struct table *table, const struct write *write);

/* The match is, or may be, ours, and is at least at `version`. */
void table_hint(struct runtime *runtime, int64_t id, int32_t version);

void table_written(struct table *table);
void table_loaded(struct table *table, const struct match_record *record);

void table_advance_all(struct runtime *runtime);
void table_unpark_all(struct runtime *runtime);
void table_hold_all(struct runtime *runtime, enum cause cause, int64_t since_ms);

/* Gives every match up. Their sockets wait to be sent on to the new owner. */
void table_evict_all(struct runtime *runtime);
