/* The runtime's store, on PostgreSQL. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/pool.h"
#include "lobby/runtime/store.h"

/* Where the schema sends its notifications. */
#define PG_STORE_CHANNEL "barricade"

/* Borrowed. Apart, so that no kind of work waits for another; tests may use one for all. */
struct pg_store_pools {
    struct pg_pool *moves;
    struct pg_pool *money;
    struct pg_pool *lease;
    struct pg_pool *records;
};

struct pg_store {
    struct store store; /* give the runtime this */
    struct pg_store_pools pools;
    const char *version;
    const char *commit;
    bool outdated;  /* the database has been migrated to another schema, and gives us no lease */
    bool url_taken; /* the last renewal was refused, since another node has our socket_url */
};

/* `version` and `commit` are static, and name the node's program. `commit` may be empty. */
void pg_store_init(struct pg_store *pg, struct pg_store_pools pools, const char *version,
                   const char *commit);

/* A notification that a lobby has changed. */
struct lobby_change {
    int64_t match_id;
    int32_t version;
    int64_t owner;
};

/* False for a payload that names no lobby. */
bool pg_store_read_notification(const char *payload, struct lobby_change *change);
