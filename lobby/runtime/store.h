/* What the runtime needs of the database. lobby/store puts PostgreSQL behind it, and the simulator
 * puts memory.
 *
 * Every call completes exactly once, never inside the call. `ok` false means only that no answer
 * came: a write may have committed, and may yet. So each write is safe to send again unchanged,
 * and says COMMITTED if it is there already. What a completion points to lasts until it returns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ledger/money/settlement.h"
#include "lobby/match/referee.h"
#include "lobby/seating/eligibility.h"
#include "lobby/seating/ready_check.h"
#include "lobby/seating/roster.h"

/* What is asked about a lobby or a match. */
struct match_query {
    int64_t match_id;
    int32_t held_version; /* of a lobby that the asker has in memory, or 0 */
    bool to_start;        /* the players' statuses are wanted too, if it is readying */
};

/* A lobby or a match as the store holds it, from one snapshot. Its pointers belong to whoever hands
 * it out. */
struct match_record {
    bool found;
    bool damaged; /* found, but not in a form that this program reads */
    /* It is still a lobby, at the held version. Only that, its epoch and the statuses are given. */
    bool unchanged;

    struct roster roster; /* a paused match is STATUS_PLAYING here */
    const struct event *events;
    uint32_t event_count;
    int64_t last_event_ago_ms;
    struct decision decided; /* an ending that was to follow them, and found a row locked */
    bool has_statuses;
    struct player_status player_statuses[SEATS_MAX]; /* by seat */

    int32_t epoch;
    int64_t owner;          /* 0 if none */
    int64_t owner_beats;    /* rises with each renewal of the owner's lease */
    const char *socket_url; /* the owner's, or NULL */

    /* How long ago the last owner before this one was last seen, and if it left on purpose. */
    int64_t orphaned_ago_ms;
    bool handed_over;
};

enum write_kind {
    WRITE_EVENT,  /* one event that moves no money */
    WRITE_START,  /* `started`, the seat order and the stakes */
    WRITE_END,    /* the last events and the payout; frees the players */
    WRITE_UNSEAT, /* frees some of a lobby's players */
};

enum verdict {
    VERDICT_COMMITTED,
    VERDICT_FENCED,   /* the epoch has moved on, or an earlier owner wrote this seq */
    VERDICT_STALE,    /* the lobby or an account has changed; this write can never commit */
    VERDICT_BUSY,     /* a row is locked for now */
    VERDICT_REJECTED, /* the store's own constraints refuse it */
};

/* All of it commits, or none. */
struct write {
    enum write_kind kind;
    int32_t epoch;
    int64_t match_id;
    struct decision decision;
    struct posting posting;
    int64_t caused_ms; /* when the command was received, or the deadline passed */

    /* Start and unseat: the lobby's version that was decided on, and the roster that follows. */
    int32_t version;
    struct roster roster;
    int64_t account_versions[SEATS_MAX]; /* start: by seat in `roster` */
    unsigned housemates;                 /* start: as in the table `matches` */
    struct unseating unseating;          /* unseat: by seat at `version` */
    int64_t unseated_ids[SEATS_MAX];     /* likewise */

    enum verdict verdict; /* set by the store */
};

struct lease_request {
    int64_t node;
    const char *socket_url;
    int64_t lease_ms;
};

/* A node as it was seen with its lease run out. */
struct overdue_node {
    int64_t node; /* 0 if none */
    int64_t beats;
};

enum intervention_kind {
    INTERVENTION_INCIDENT,
    INTERVENTION_VOID,
    INTERVENTION_DRAIN,
};

/* What an operator has told this node to do. It stands for as long as renewals list it. */
struct intervention {
    int64_t id;
    enum intervention_kind kind;
    bool seconded;    /* a second operator has approved it */
    int64_t match_id; /* 0 for every match */
    int64_t age_ms;
};

struct lease_reply {
    bool held;    /* false if this node was retired, which is final */
    bool orphans; /* some live match has no owner */
    struct overdue_node overdue;
    const struct intervention *interventions;
    size_t intervention_count;
};

struct owned_match {
    int64_t match_id;
    int32_t version;
};

enum {
    STORE_ADOPT_MAX = 256,
    STORE_INTERVENTIONS_MAX = 256,
};

typedef void (*store_written_fn)(void *context, bool ok);
typedef void (*store_renewed_fn)(void *context, bool ok, const struct lease_reply *reply);
typedef void (*store_listed_fn)(void *context, bool ok, const struct owned_match *owned,
                                size_t count);
typedef void (*store_retired_fn)(void *context, bool ok, bool others_alive);
/* `records` has one entry for each query, in order. */
typedef void (*store_loaded_fn)(void *context, bool ok, const struct match_record *records);

/* For a store to keep, while the call is under way. */
union store_callback {
    store_written_fn written;
    store_loaded_fn loaded;
    store_renewed_fn renewed;
    store_listed_fn listed;
    store_retired_fn retired;
};

struct store {
    /* Batches hold at most one write per match, and stay alive until `done`. `append` takes
     * WRITE_EVENT and `transact` the rest; neither waits for the other. */
    void (*append)(struct store *store, struct write *const *writes, size_t count,
                   store_written_fn done, void *context);
    void (*transact)(struct store *store, struct write *const *writes, size_t count,
                     store_written_fn done, void *context);

    void (*load)(struct store *store, const struct match_query *queries, size_t count,
                 store_loaded_fn done, void *context);

    /* Registers the node on its first call. */
    void (*renew)(struct store *store, const struct lease_request *request, store_renewed_fn done,
                  void *context);

    /* Retires `overdue` unless it has renewed since, then gives `node` some matches that have no
     * owner. Does nothing unless `node` holds a lease. */
    void (*adopt)(struct store *store, int64_t node, struct overdue_node overdue,
                  store_listed_fn done, void *context);

    /* Lists every live lobby and match that `node` owns. */
    void (*list_owned)(struct store *store, int64_t node, store_listed_fn done, void *context);

    /* Retires `node` at its own request. Its matches lose their owner, and their epochs rise. */
    void (*retire)(struct store *store, int64_t node, store_retired_fn done, void *context);
};
