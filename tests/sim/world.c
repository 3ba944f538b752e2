#include "tests/sim/world.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

struct hint {
    struct task task;
    struct node *node;
    int life;
    int64_t match_id;
    int32_t version;
    int64_t owner;
};

struct world *world_new(const struct plan *plan, uint64_t seed, struct trace trace)
{
    assert(plan->nodes <= NODES_MAX && plan->players <= WALLETS_MAX);
    struct world *world = memory_zeroed(1, sizeof *world);
    world->plan = *plan;
    world->policy = (struct policy){.stake_min = 25, .stake_max = 50000, .anywhere = true};
    world->dice = (struct dice){seed};
    world->trace = trace;
    world->faulty_until_ms = LONG_AGO_MS;
    tables_init(&world->tables, &world->timeline);
    for (int i = 0; i < plan->nodes; i++) {
        node_init(&world->nodes[i], world, i);
        node_boot(&world->nodes[i]);
    }
    for (int id = 1; id <= plan->players; id++) {
        client_init(&world->clients[id], world, id);
        world_fund(world, id, WORLD_FUNDS);
    }
    return world;
}

void world_free(struct world *world)
{
    for (int i = 0; i < world->plan.nodes; i++) {
        node_stop(&world->nodes[i]);
    }
    timeline_free(&world->timeline);
    for (uint64_t i = 0; i < world->socket_count; i++) {
        free(world->sockets[i]);
    }
    free(world->sockets);
    for (int64_t i = 0; i < world->dossier_count; i++) {
        dossier_free(world->dossiers[i]);
    }
    free(world->dossiers);
    tables_free(&world->tables);
    free(world);
}

bool world_run_until(struct world *world, int64_t until_ms)
{
    while (world->failure.check == NULL && timeline_step(&world->timeline, until_ms)) {
    }
    return world->failure.check == NULL;
}

void world_fund(struct world *world, int64_t player_id, int64_t change)
{
    tables_fund(&world->tables, player_id, change);
    world->balances[player_id] += change;
    world->funds += change;
}

static void read_hint(void *subject)
{
    struct hint *hint = subject;
    if (hint->match_id != 0) {
        runtime_lobby_changed(hint->node->runtime, hint->match_id, hint->version, hint->owner);
    } else {
        runtime_resync(hint->node->runtime);
    }
    free(hint);
}

static void deliver_hint(void *subject)
{
    struct hint *hint = subject;
    hint->task.run = read_hint;
    node_post(hint->node, hint->life, &hint->task);
}

void world_hint(struct world *world, int64_t match_id)
{
    const struct match_row *row = tables_match(&world->tables, match_id);
    for (int i = 0; i < world->plan.nodes; i++) {
        if (dice_below(&world->dice, 100) < world->plan.hint_loss_percent) {
            continue;
        }
        struct hint *hint = memory_zeroed(1, sizeof *hint);
        *hint = (struct hint){
            .task = {.run = deliver_hint, .drop = free, .subject = hint},
            .node = &world->nodes[i],
            .life = world->nodes[i].life,
            .match_id = match_id,
            .version = row != NULL ? row->roster.version : 0,
            .owner = row != NULL ? row->owner : 0,
        };
        int64_t delay_ms = dice_between(&world->dice, 0, 2 * world->plan.database_latency_ms);
        timeline_book(&world->timeline, &hint->task, world_now_ms(world) + delay_ms);
    }
}

struct node *world_node_of(struct world *world, int64_t id)
{
    for (int i = 0; i < world->plan.nodes; i++) {
        if (world->nodes[i].runtime != NULL && runtime_node(world->nodes[i].runtime) == id) {
            return &world->nodes[i];
        }
    }
    return NULL;
}
