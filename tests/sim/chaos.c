#include "tests/sim/chaos.h"

#include "engine/base/instant.h"
#include "tests/sim/faults.h"
#include "tests/sim/world.h"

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

static enum fault_kind draw_kind(struct dice *dice)
{
    int sum = 0;
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        sum += WEIGHTS[kind];
    }
    int kind = 0;
    for (int left = dice_below(dice, sum); left >= WEIGHTS[kind]; kind++) {
        left -= WEIGHTS[kind];
    }
    return (enum fault_kind)kind;
}

/* Mostly a few seconds, and now and then up to past the void limit. */
static int64_t draw_length_ms(struct world *world, int64_t least_ms)
{
    int64_t spread_ms = dice_one_in(&world->dice, 3) ? 20000 : 4000;
    if (dice_one_in(&world->dice, 25)) {
        spread_ms = world->plan.timing.outage_void_ms * INT64_C(5) / 4;
    }
    return least_ms + dice_between(&world->dice, 0, spread_ms);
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
    timeline_book(&world->timeline, &chaos->restarts[node - world->nodes],
                  world_now_ms(world) + draw_length_ms(world, least_ms));
}

static void lock_wallets(struct world *world)
{
    for (int id = 1; id <= world->plan.players; id++) {
        if (dice_one_in(&world->dice, 4)) {
            fault_lock_wallet(world, id, dice_between(&world->dice, 10, 8000));
        }
    }
}

/* 0 if the one that is drawn is not being played. */
static int64_t draw_match(struct world *world)
{
    const struct match_row *row =
        tables_match(&world->tables,
                     world->tables.match_count - dice_below(&world->dice, world->plan.players / 2));
    return row != NULL && row->roster.status == STATUS_PLAYING ? row->roster.id : 0;
}

static void declare_by_hand(struct world *world, const struct node *node)
{
    struct intervention_row scope = {.seconded = dice_one_in(&world->dice, 2)};
    if (dice_one_in(&world->dice, 2)) {
        scope.match_id = draw_match(world);
    } else if (node->runtime != NULL) {
        scope.node = runtime_node(node->runtime);
    }
    bool is_long = dice_one_in(&world->dice, 10);
    fault_declare(world, scope,
                  draw_length_ms(world, is_long ? world->plan.timing.outage_void_ms : 1));
}

static bool void_by_hand(struct world *world)
{
    int64_t match_id = draw_match(world);
    if (match_id != 0) {
        fault_void(world, match_id);
    }
    return match_id != 0;
}

static bool strike_process(struct chaos *chaos, struct node *node, enum fault_kind kind)
{
    struct world *world = chaos->world;
    const struct plan *plan = &world->plan;
    bool before_step = dice_one_in(&world->dice, 2);
    bool is_well = node_is_running(node) && node->drained_ms == NEVER_MS;
    if (kind == FAULT_CRASH) {
        fault_crash(node);
        restart_in(chaos, node, 0);
    } else if (kind == FAULT_HANDOVER && is_well) {
        fault_handover(node);
        restart_in(chaos, node, NODE_DRAIN_MAX_MS + 1000);
    } else if (kind == FAULT_BUSY && is_well && node->history.incident_ms < world_now_ms(world)) {
        /* Not during an outage, which it could make look too short to be an incident. */
        fault_freeze(node, dice_between(&world->dice, 1, plan->stall_ms - 1), before_step);
    } else if (kind == FAULT_FREEZE && is_well) {
        int64_t most_ms = max_ms(plan->stall_ms, plan->lease_ms);
        fault_freeze(node, dice_between(&world->dice, plan->stall_ms, most_ms), before_step);
    } else if (kind == FAULT_FREEZE_PAST_LEASE && is_well) {
        fault_freeze(node, draw_length_ms(world, max_ms(plan->stall_ms, plan->lease_ms)),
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
    struct dice *dice = &world->dice;
    const struct plan *plan = &world->plan;
    enum ailment ailment = (enum ailment)dice_below(dice, AILMENT_COUNT);
    unsigned pool = 1U << dice_below(dice, POOL_COUNT);
    switch (kind) {
    case FAULT_OUTAGE_SHORT:
        fault_database(world, AILMENT_DOWN, dice_between(dice, 1, plan->database_silence_ms));
        return true;
    case FAULT_OUTAGE:
        fault_database(world, AILMENT_DOWN, draw_length_ms(world, plan->database_silence_ms));
        return true;
    case FAULT_OUTAGE_PAST_VOID:
        fault_database(world, AILMENT_DOWN, draw_length_ms(world, plan->timing.outage_void_ms));
        return true;
    case FAULT_HANG:
        fault_database(world, AILMENT_HUNG, draw_length_ms(world, 1));
        return true;
    case FAULT_CUT_OFF:
        if (dice_one_in(dice, 2)) { /* so that its writes race the next owner's */
            fault_pools(node, POOLS_ALL, AILMENT_LATE, draw_length_ms(world, plan->lease_ms + 500));
        } else {
            fault_pools(node, POOLS_ALL, ailment, draw_length_ms(world, 1));
        }
        return true;
    case FAULT_ONE_POOL:
        fault_pools(node, pool, ailment, draw_length_ms(world, 1));
        return true;
    case FAULT_UNKNOWN_COMMITS:
        fault_pools(node, POOLS_ALL, AILMENT_FLAKY, draw_length_ms(world, 1));
        return true;
    case FAULT_LOCKED_WALLETS:
        lock_wallets(world);
        return true;
    case FAULT_MASS_CLOSE:
        fault_mass_drop(node, false, dice_one_in(dice, 2) ? 0 : draw_length_ms(world, 0));
        return true;
    case FAULT_MASS_SILENCE:
        fault_mass_drop(node, true, draw_length_ms(world, 9000));
        return true;
    case FAULT_DECLARED:
        declare_by_hand(world, node);
        return true;
    case FAULT_VOIDED:
        return void_by_hand(world);
    default:
        return node->runtime != NULL && strike_process(chaos, node, kind);
    }
}

static void book_strike(struct chaos *chaos)
{
    struct world *world = chaos->world;
    /* Faults come in clusters, so that one finds the recovery from another under way. */
    int64_t most_ms = dice_one_in(&world->dice, 3) ? 3000 : 3 * world->plan.fault_every_ms;
    int64_t from_ms = max_ms(world_now_ms(world), world->faulty_until_ms - 20000);
    timeline_book(&world->timeline, &chaos->strike,
                  from_ms + dice_between(&world->dice, 0, most_ms));
}

static void strike_prey(void *subject)
{
    struct chaos *chaos = subject;
    if (!chaos->stopped) {
        enum fault_kind kind = draw_kind(&chaos->world->dice);
        chaos->world->totals.faults[kind] += inflict(chaos, chaos->prey, kind);
    }
}

static void strike(void *subject)
{
    struct chaos *chaos = subject;
    struct world *world = chaos->world;
    if (chaos->stopped) {
        return;
    }
    chaos->prey = &world->nodes[dice_below(&world->dice, world->plan.nodes)];
    if (dice_one_in(&world->dice, 2)) {
        chaos->prey->wire.ambush = &chaos->ambush;
    } else {
        strike_prey(chaos);
    }
    book_strike(chaos);
}

void chaos_start(struct chaos *chaos, struct world *world)
{
    *chaos = (struct chaos){
        .world = world,
        .strike = {.run = strike, .subject = chaos},
        .ambush = {.run = strike_prey, .subject = chaos},
    };
    for (int i = 0; i < world->plan.nodes; i++) {
        chaos->restarts[i] = (struct task){.run = restart, .subject = &world->nodes[i]};
    }
    book_strike(chaos);
}
