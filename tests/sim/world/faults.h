/* Things that go wrong, by script or drawn at random. Each begins now, and tells the checks what
 * was done. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tests/sim/store/fake_store.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/spec.h"
#include "tests/sim/world/virtual_clock.h"

struct node;
struct world;

/* The node stays down until node_boot. */
void fault_crash(struct node *node);
void fault_handover(struct node *node);

void fault_freeze(struct node *node, int64_t for_ms, bool before_step);

/* Each pool of each node recovers a little later, in its own time. */
void fault_database(struct world *world, enum pool_fault pool_fault, int64_t for_ms);

/* `pools` has a bit for each. */
void fault_pools(struct node *node, unsigned pools, enum pool_fault pool_fault, int64_t for_ms);

void fault_lock_wallet(struct world *world, int64_t player_id, int64_t for_ms);

/* An operator declares an incident for the node and the match of `scope`, and clears it later. */
void fault_declare(struct world *world, struct intervention_row scope, int64_t for_ms);
void fault_void(struct world *world, int64_t match_id);

/* Every socket of the node closes, or goes dead, and no new one reaches it for a while. */
void fault_mass_disconnect(struct node *node, bool silently, int64_t for_ms);

struct chaos {
    struct world *world;
    bool stopped; /* no more faults, though nodes still restart */
    struct task inject;
    struct task restarts[NODES_MAX];

    /* A fault that waits for a commit to be in flight. */
    struct task mid_commit;
    struct task lose_node;
    struct node *target;
};

/* `chaos` must outlive the world. */
void chaos_start(struct chaos *chaos, struct world *world);
