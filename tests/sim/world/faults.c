#include "tests/sim/world/faults.h"

#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/checks/check_ownership.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/world.h"

enum {
    /* A node finds out that the database has gone at its next renewal, and looks at each tick. */
    NOTICING_MS = 500 + 100
};

static const char *const POOL_FAULTS[POOL_FAULT_COUNT] = {
    [POOL_FAULT_DOWN] = "down",
    [POOL_FAULT_HUNG] = "hung",
    [POOL_FAULT_REPLY_LOST] = "losing replies",
    [POOL_FAULT_LATE] = "committing late",
    [POOL_FAULT_FLAKY] = "flaky",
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
    observe_fault(node, until_ms, for_ms >= world->spec.stall_ms);
}

static void fail_pools(struct node *node, unsigned pools, enum pool_fault pool_fault,
                       int64_t for_ms)
{
    const struct world_spec *spec = &node->world->spec;
    int64_t until_ms = world_now_ms(node->world) + for_ms;
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        int64_t *faulty_ms = &node->fake_store.fault_until_ms[pool][pool_fault];
        *faulty_ms = pools & 1U << pool ? max_ms(*faulty_ms, until_ms) : *faulty_ms;
    }
    bool is_incident =
        pools & 1U << POOL_LEASE && pool_fault != POOL_FAULT_FLAKY && node_is_running(node) &&
        for_ms > spec->database_silence_ms + NOTICING_MS + 2 * spec->database_latency_ms;
    observe_fault(node, until_ms, is_incident);

    /* Calls can land for a while after it is over. */
    int64_t landing_ms = pool_fault == POOL_FAULT_FLAKY ? FAKE_STORE_LATE_MAX_MS : 200;
    node->history.database_ms = max_ms(node->history.database_ms, until_ms + landing_ms);
}

void fault_database(struct world *world, enum pool_fault pool_fault, int64_t for_ms)
{
    TRACE(world, 0, "FAULT the database is %s for %" PRId64 " ms", POOL_FAULTS[pool_fault], for_ms);
    for (int i = 0; i < world->spec.nodes; i++) {
        for (int pool = 0; pool < POOL_COUNT; pool++) {
            int64_t redial_ms = rng_between(&world->rng, 0, world->spec.redial_ms);
            fail_pools(&world->nodes[i], 1U << pool, pool_fault, for_ms + redial_ms);
        }
    }
}

void fault_pools(struct node *node, unsigned pools, enum pool_fault pool_fault, int64_t for_ms)
{
    struct world *world = node->world;
    TRACE(world, 0, "FAULT node %s finds%s%s%s%s %s for %" PRId64 " ms", node->name,
          pools & 1U << POOL_MOVES ? " moves" : "", pools & 1U << POOL_MONEY ? " money" : "",
          pools & 1U << POOL_LEASE ? " lease" : "", pools & 1U << POOL_RECORDS ? " records" : "",
          POOL_FAULTS[pool_fault], for_ms);
    fail_pools(node, pools, pool_fault, for_ms);
    if (pools & 1U << POOL_LEASE) {
        node->history.alone_ms = max_ms(node->history.alone_ms, world_now_ms(world) + for_ms);
    }
}

void fault_lock_wallet(struct world *world, int64_t player_id, int64_t for_ms)
{
    struct wallet_row *wallet = &world->db.wallets[player_id];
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
    db_add_intervention(&world->db, scope);
    world->faulty_until_ms = max_ms(world->faulty_until_ms, scope.ended_ms);
}

void fault_void(struct world *world, int64_t match_id)
{
    TRACE(world, match_id, "FAULT operators void match %" PRId64, match_id);
    db_add_intervention(&world->db, (struct intervention_row){.kind = INTERVENTION_VOID,
                                                              .match_id = match_id,
                                                              .seconded = true,
                                                              .ended_ms = NEVER_MS});
}

void fault_mass_disconnect(struct node *node, bool silently, int64_t for_ms)
{
    struct world *world = node->world;
    int64_t until_ms = world_now_ms(world) + for_ms;
    TRACE(world, 0, "FAULT node %s's sockets %s, and it is out of reach for %" PRId64 " ms",
          node->name, silently ? "go dead" : "close", for_ms);
    observe_mass_disconnect(node);
    observe_fault(node, until_ms, false);
    node->history.unreachable_ms = max_ms(node->history.unreachable_ms, until_ms);
    for (int id = 1; id <= world->spec.players; id++) {
        struct socket *socket = world->clients[id].socket;
        if (socket != NULL && socket->node == node && silently) {
            socket->severed = true;
        } else if (socket != NULL && socket->node == node) {
            socket_reset(socket);
        }
    }
}

/* Out of their sum. Long outages are rare because they take long to run. */
static const int WEIGHTS[FAULT_COUNT] = {
    [FAULT_CRASH] = 8,
    [FAULT_HANDOVER] = 8,
    [FAULT_BUSY] = 14,
    [FAULT_FREEZE] = 8,
    [FAULT_FREEZE_PAST_LEASE] = 6,
    [FAULT_OUTAGE_SHORT] = 6,
    [FAULT_OUTAGE] = 5,
    [FAULT_OUTAGE_PAST_VOID] = 1,
    [FAULT_HANG] = 5,
    [FAULT_CUT_OFF] = 5,
    [FAULT_ONE_POOL] = 10,
    [FAULT_UNKNOWN_COMMITS] = 10,
    [FAULT_LOCKED_WALLETS] = 6,
    [FAULT_MASS_CLOSE] = 5,
    [FAULT_MASS_SILENCE] = 4,
    [FAULT_DECLARED] = 8,
    [FAULT_VOIDED] = 3,
};

static enum fault_kind draw_kind(struct rng *rng)
{
    int sum = 0;
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        sum += WEIGHTS[kind];
    }
    int kind = 0;
    for (int left = rng_below(rng, sum); left >= WEIGHTS[kind]; kind++) {
        left -= WEIGHTS[kind];
    }
    return (enum fault_kind)kind;
}

/* Mostly a few seconds, and now and then up to past the void limit. */
static int64_t draw_length_ms(struct world *world, int64_t least_ms)
{
    int64_t spread_ms = rng_one_in(&world->rng, 3) ? 20000 : 4000;
    if (rng_one_in(&world->rng, 25)) {
        spread_ms = world->spec.timing.outage_void_ms * INT64_C(5) / 4;
    }
    return least_ms + rng_between(&world->rng, 0, spread_ms);
}

static void restart(void *subject)
{
    struct node *node = subject;
    if (node->runtime == NULL) {
        node_boot(node);
    }
}

static void restart_in(struct chaos *chaos, struct node *node, int64_t least_ms)
{
    struct world *world = chaos->world;
    virtual_clock_schedule(&world->clock, &chaos->restarts[node - world->nodes],
                           world_now_ms(world) + draw_length_ms(world, least_ms));
}

static void lock_wallets(struct world *world)
{
    for (int id = 1; id <= world->spec.players; id++) {
        if (rng_one_in(&world->rng, 4)) {
            fault_lock_wallet(world, id, rng_between(&world->rng, 10, 8000));
        }
    }
}

/* 0 if the one that is drawn is not being played. */
static int64_t draw_match(struct world *world)
{
    const struct match_row *row = db_match(
        &world->db, world->db.match_count - rng_below(&world->rng, world->spec.players / 2));
    return row != NULL && row->roster.status == STATUS_PLAYING ? row->roster.id : 0;
}

static void declare_by_hand(struct world *world, const struct node *node)
{
    struct intervention_row scope = {.seconded = rng_one_in(&world->rng, 2)};
    if (rng_one_in(&world->rng, 2)) {
        scope.match_id = draw_match(world);
    } else if (node->runtime != NULL) {
        scope.node = runtime_node(node->runtime);
    }
    bool is_long = rng_one_in(&world->rng, 10);
    fault_declare(world, scope,
                  draw_length_ms(world, is_long ? world->spec.timing.outage_void_ms : 1));
}

static bool void_by_hand(struct world *world)
{
    int64_t match_id = draw_match(world);
    if (match_id != 0) {
        fault_void(world, match_id);
    }
    return match_id != 0;
}

static bool inject_process_fault(struct chaos *chaos, struct node *node, enum fault_kind kind)
{
    struct world *world = chaos->world;
    const struct world_spec *spec = &world->spec;
    bool before_step = rng_one_in(&world->rng, 2);
    bool is_well = node_is_running(node) && node->drained_ms == NEVER_MS;
    if (kind == FAULT_CRASH) {
        fault_crash(node);
        restart_in(chaos, node, 0);
    } else if (kind == FAULT_HANDOVER && is_well) {
        fault_handover(node);
        restart_in(chaos, node, NODE_DRAIN_MAX_MS + 1000);
    } else if (kind == FAULT_BUSY && is_well && node->history.incident_ms < world_now_ms(world)) {
        /* Not during an outage, which it could make look too short to be an incident. */
        fault_freeze(node, rng_between(&world->rng, 1, spec->stall_ms - 1), before_step);
    } else if (kind == FAULT_FREEZE && is_well) {
        int64_t most_ms = max_ms(spec->stall_ms, spec->lease_ms);
        fault_freeze(node, rng_between(&world->rng, spec->stall_ms, most_ms), before_step);
    } else if (kind == FAULT_FREEZE_PAST_LEASE && is_well) {
        fault_freeze(node, draw_length_ms(world, max_ms(spec->stall_ms, spec->lease_ms)),
                     before_step);
    } else {
        return false;
    }
    return true;
}

/* False if it does not apply just now. */
static bool inflict(struct chaos *chaos, struct node *node, enum fault_kind kind)
{
    struct world *world = chaos->world;
    struct rng *rng = &world->rng;
    const struct world_spec *spec = &world->spec;
    enum pool_fault pool_fault = (enum pool_fault)rng_below(rng, POOL_FAULT_COUNT);
    unsigned pool = 1U << rng_below(rng, POOL_COUNT);
    switch (kind) {
    case FAULT_OUTAGE_SHORT:
        fault_database(world, POOL_FAULT_DOWN, rng_between(rng, 1, spec->database_silence_ms));
        return true;
    case FAULT_OUTAGE:
        fault_database(world, POOL_FAULT_DOWN, draw_length_ms(world, spec->database_silence_ms));
        return true;
    case FAULT_OUTAGE_PAST_VOID:
        fault_database(world, POOL_FAULT_DOWN, draw_length_ms(world, spec->timing.outage_void_ms));
        return true;
    case FAULT_HANG:
        fault_database(world, POOL_FAULT_HUNG, draw_length_ms(world, 1));
        return true;
    case FAULT_CUT_OFF:
        if (rng_one_in(rng, 2)) { /* so that its writes race the next owner's */
            fault_pools(node, POOLS_ALL, POOL_FAULT_LATE,
                        draw_length_ms(world, spec->lease_ms + 500));
        } else {
            fault_pools(node, POOLS_ALL, pool_fault, draw_length_ms(world, 1));
        }
        return true;
    case FAULT_ONE_POOL:
        fault_pools(node, pool, pool_fault, draw_length_ms(world, 1));
        return true;
    case FAULT_UNKNOWN_COMMITS:
        fault_pools(node, POOLS_ALL, POOL_FAULT_FLAKY, draw_length_ms(world, 1));
        return true;
    case FAULT_LOCKED_WALLETS:
        lock_wallets(world);
        if (rng_one_in(rng, 2)) {
            virtual_clock_schedule(&world->clock, &chaos->lose_node, world_now_ms(world) + 3000);
        }
        return true;
    case FAULT_MASS_CLOSE:
        fault_mass_disconnect(node, false, rng_one_in(rng, 2) ? 0 : draw_length_ms(world, 0));
        return true;
    case FAULT_MASS_SILENCE:
        fault_mass_disconnect(node, true, draw_length_ms(world, 9000));
        return true;
    case FAULT_DECLARED:
        declare_by_hand(world, node);
        return true;
    case FAULT_VOIDED:
        return void_by_hand(world);
    default:
        return node->runtime != NULL && inject_process_fault(chaos, node, kind);
    }
}

static void schedule_fault(struct chaos *chaos)
{
    struct world *world = chaos->world;
    /* Faults come in clusters, so that one finds the recovery from another under way. */
    int64_t most_ms = rng_one_in(&world->rng, 3) ? 3000 : 3 * world->spec.fault_every_ms;
    int64_t from_ms = max_ms(world_now_ms(world), world->faulty_until_ms - 20000);
    virtual_clock_schedule(&world->clock, &chaos->inject,
                           from_ms + rng_between(&world->rng, 0, most_ms));
}

static void inject_mid_commit(void *subject)
{
    struct chaos *chaos = subject;
    if (!chaos->stopped) {
        enum fault_kind kind = draw_kind(&chaos->world->rng);
        chaos->world->totals.faults[kind] += inflict(chaos, chaos->target, kind);
    }
}

/* While endings wait for a wallet, so that the next owner has some to carry over. */
static void lose_node(void *subject)
{
    struct chaos *chaos = subject;
    enum fault_kind kind = rng_one_in(&chaos->world->rng, 2) ? FAULT_CRASH : FAULT_HANDOVER;
    if (!chaos->stopped) {
        chaos->world->totals.faults[kind] += inflict(chaos, chaos->target, kind);
    }
}

static void inject(void *subject)
{
    struct chaos *chaos = subject;
    struct world *world = chaos->world;
    if (chaos->stopped) {
        return;
    }
    chaos->target = &world->nodes[rng_below(&world->rng, world->spec.nodes)];
    if (rng_one_in(&world->rng, 2)) {
        chaos->target->fake_store.mid_commit = &chaos->mid_commit;
    } else {
        inject_mid_commit(chaos);
    }
    schedule_fault(chaos);
}

void chaos_start(struct chaos *chaos, struct world *world)
{
    *chaos = (struct chaos){
        .world = world,
        .inject = {.run = inject, .subject = chaos},
        .lose_node = {.run = lose_node, .subject = chaos},
        .mid_commit = {.run = inject_mid_commit, .subject = chaos},
    };
    for (int i = 0; i < world->spec.nodes; i++) {
        chaos->restarts[i] = (struct task){.run = restart, .subject = &world->nodes[i]};
    }
    schedule_fault(chaos);
}
