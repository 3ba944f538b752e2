/* All that one seed runs: the database, the nodes, the players, and what the checks know. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/seating/eligibility.h"
#include "tests/sim/checks/match_model.h"
#include "tests/sim/players/client.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/node.h"
#include "tests/sim/world/rng.h"
#include "tests/sim/world/socket.h"
#include "tests/sim/world/spec.h"
#include "tests/sim/world/totals.h"
#include "tests/sim/world/trace.h"
#include "tests/sim/world/virtual_clock.h"

enum {
    WORLD_FUNDS = 10000
};

struct world {
    struct world_spec spec;
    struct policy policy;
    struct rng rng;
    struct virtual_clock clock;
    struct memory_db db;
    struct node nodes[NODES_MAX];
    struct client clients[WALLETS_MAX + 1]; /* by player id, from 1 */
    struct socket **sockets;                /* by socket - 1 */
    uint64_t socket_count;

    struct match_model **models; /* by match id - 1 */
    int64_t model_count;
    int64_t balances[WALLETS_MAX + 1]; /* what each wallet should hold */
    int64_t funds;                     /* all that came in from outside */
    int64_t faulty_until_ms;

    int64_t started; /* matches */
    int64_t last_started_ms;
    struct trace trace;
    struct failure failure;
    struct totals totals;
};

/* Its nodes are up, and its players have funds and do nothing. */
struct world *world_new(const struct world_spec *spec, uint64_t seed, struct trace trace);
void world_free(struct world *world);

static inline int64_t world_now_ms(const struct world *world)
{
    return world->clock.now_ms;
}

/* Stops early if a check fails, and then returns false. */
bool world_run_until(struct world *world, int64_t until_ms);

/* Money comes to a wallet from outside, or leaves it. */
void world_fund(struct world *world, int64_t player_id, int64_t change);

/* Tells each node, unless it is lost, that a lobby changed; with 0, that any may have. */
void world_notify(struct world *world, int64_t match_id);

/* The running node that has this id, or NULL. */
struct node *world_node_of(struct world *world, int64_t id);
