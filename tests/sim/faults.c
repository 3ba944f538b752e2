#include "tests/sim/faults.h"

#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/fairness.h"
#include "tests/sim/interventions.h"
#include "tests/sim/ownership.h"
#include "tests/sim/world.h"

enum {
    /* A node finds out that the database has gone at its next renewal, and looks at each tick. */
    NOTICING_MS = 500 + 100
};

static const char *const AILMENTS[AILMENT_COUNT] = {
    [AILMENT_DOWN] = "down",
    [AILMENT_HUNG] = "hung",
    [AILMENT_REPLY_LOST] = "losing replies",
    [AILMENT_LATE] = "committing late",
    [AILMENT_FLAKY] = "flaky",
};

void fault_crash(struct node *node)
{
    TRACE(node->world, 0, "FAULT node %s crashes", node->name);
    ownership_dying(node);
    node_stop(node);
}

void fault_handover(struct node *node)
{
    TRACE(node->world, 0, "FAULT node %s hands over", node->name);
    ownership_leaving(node);
    node_drain(node);
}

void fault_freeze(struct node *node, int64_t for_ms, bool before_step)
{
    struct world *world = node->world;
    int64_t until_ms = world_now_ms(world) + for_ms;
    TRACE(world, 0, "FAULT node %s stands still for %" PRId64 " ms", node->name, for_ms);
    node_freeze(node, until_ms, before_step);
    node->history.alone_ms = max_ms(node->history.alone_ms, until_ms);
    fairness_fault(node, until_ms, for_ms >= world->plan.stall_ms);
}

static void afflict(struct node *node, unsigned pools, enum ailment ailment, int64_t for_ms)
{
    const struct plan *plan = &node->world->plan;
    int64_t until_ms = world_now_ms(node->world) + for_ms;
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        int64_t *ailing_ms = &node->wire.ailing_until_ms[pool][ailment];
        *ailing_ms = pools & 1U << pool ? max_ms(*ailing_ms, until_ms) : *ailing_ms;
    }
    bool is_incident =
        pools & 1U << POOL_LEASE && ailment != AILMENT_FLAKY && node_is_running(node) &&
        for_ms > plan->database_silence_ms + NOTICING_MS + 2 * plan->database_latency_ms;
    fairness_fault(node, until_ms, is_incident);

    /* Calls can land for a while after it is over. */
    int64_t landing_ms = ailment == AILMENT_FLAKY ? WIRE_LATE_MAX_MS : 200;
    node->history.database_ms = max_ms(node->history.database_ms, until_ms + landing_ms);
}

void fault_database(struct world *world, enum ailment ailment, int64_t for_ms)
{
    TRACE(world, 0, "FAULT the database is %s for %" PRId64 " ms", AILMENTS[ailment], for_ms);
    for (int i = 0; i < world->plan.nodes; i++) {
        for (int pool = 0; pool < POOL_COUNT; pool++) {
            int64_t redial_ms = dice_between(&world->dice, 0, world->plan.redial_ms);
            afflict(&world->nodes[i], 1U << pool, ailment, for_ms + redial_ms);
        }
    }
}

void fault_pools(struct node *node, unsigned pools, enum ailment ailment, int64_t for_ms)
{
    struct world *world = node->world;
    TRACE(world, 0, "FAULT node %s finds%s%s%s%s %s for %" PRId64 " ms", node->name,
          pools & 1U << POOL_MOVES ? " moves" : "", pools & 1U << POOL_MONEY ? " money" : "",
          pools & 1U << POOL_LEASE ? " lease" : "", pools & 1U << POOL_RECORDS ? " records" : "",
          AILMENTS[ailment], for_ms);
    afflict(node, pools, ailment, for_ms);
    if (pools & 1U << POOL_LEASE) {
        node->history.alone_ms = max_ms(node->history.alone_ms, world_now_ms(world) + for_ms);
    }
}

void fault_lock_wallet(struct world *world, int64_t player_id, int64_t for_ms)
{
    struct wallet_row *wallet = &world->tables.wallets[player_id];
    if (wallet->match_id != 0) {
        TRACE(world, wallet->match_id,
              "FAULT player %" PRId64 "'s wallet is locked for %" PRId64 " ms", player_id, for_ms);
    }
    wallet->locked_until_ms = max_ms(wallet->locked_until_ms, world_now_ms(world) + for_ms);
}

void fault_declare(struct world *world, struct intervention_row scope, int64_t for_ms)
{
    TRACE(world, scope.match_id, "FAULT an operator declares an incident%s%s for %" PRId64 " ms",
          scope.node != 0 ? " on one node" : "", scope.seconded ? ", seconded," : "", for_ms);
    scope.kind = INTERVENTION_INCIDENT;
    scope.ended_ms = world_now_ms(world) + for_ms;
    interventions_add(&world->tables, scope);
    world->faulty_until_ms = max_ms(world->faulty_until_ms, scope.ended_ms);
}

void fault_void(struct world *world, int64_t match_id)
{
    TRACE(world, match_id, "FAULT operators void match %" PRId64, match_id);
    interventions_add(&world->tables, (struct intervention_row){.kind = INTERVENTION_VOID,
                                                                .match_id = match_id,
                                                                .seconded = true,
                                                                .ended_ms = NEVER_MS});
}

void fault_mass_drop(struct node *node, bool silently, int64_t for_ms)
{
    struct world *world = node->world;
    int64_t until_ms = world_now_ms(world) + for_ms;
    TRACE(world, 0, "FAULT node %s's sockets %s, and it is out of reach for %" PRId64 " ms",
          node->name, silently ? "go dead" : "close", for_ms);
    fairness_mass_drop(node);
    fairness_fault(node, until_ms, false);
    node->history.unreachable_ms = max_ms(node->history.unreachable_ms, until_ms);
    for (int id = 1; id <= world->plan.players; id++) {
        struct socket *socket = world->clients[id].socket;
        if (socket != NULL && socket->node == node && silently) {
            socket->severed = true;
        } else if (socket != NULL && socket->node == node) {
            socket_reset(socket);
        }
    }
}
