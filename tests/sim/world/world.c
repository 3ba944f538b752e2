#include "tests/sim/world/world.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

struct notification {
    struct task task;
    struct node *node;
    int life;
    int64_t match_id;
    int32_t version;
    int64_t owner;
};

struct world *world_new(const struct world_spec *spec, uint64_t seed, struct trace trace)
{
    assert(spec->nodes <= NODES_MAX && spec->players <= WALLETS_MAX);
    struct world *world = memory_zeroed(1, sizeof *world);
    world->spec = *spec;
    world->policy = (struct policy){.stake_min = 25, .stake_max = 50000, .anywhere = true};
    world->rng = (struct rng){seed};
    world->trace = trace;
    world->faulty_until_ms = LONG_AGO_MS;
    db_init(&world->db, &world->clock);
    for (int i = 0; i < spec->nodes; i++) {
        node_init(&world->nodes[i], world, i);
        node_boot(&world->nodes[i]);
    }
    for (int id = 1; id <= spec->players; id++) {
        client_init(&world->clients[id], world, id);
        world_fund(world, id, WORLD_FUNDS);
    }
    return world;
}

void world_free(struct world *world)
{
    for (int i = 0; i < world->spec.nodes; i++) {
        node_stop(&world->nodes[i]);
    }
    virtual_clock_free(&world->clock);
    for (uint64_t i = 0; i < world->socket_count; i++) {
        free(world->sockets[i]);
    }
    free(world->sockets);
    for (int64_t i = 0; i < world->model_count; i++) {
        model_free(world->models[i]);
    }
    free(world->models);
    db_free(&world->db);
    free(world);
}

bool world_run_until(struct world *world, int64_t until_ms)
{
    while (world->failure.check == NULL && virtual_clock_step(&world->clock, until_ms)) {
    }
    return world->failure.check == NULL;
}

void world_fund(struct world *world, int64_t player_id, int64_t change)
{
    db_fund(&world->db, player_id, change);
    world->balances[player_id] += change;
    world->funds += change;
}

static void read_notification(void *subject)
{
    struct notification *notification = subject;
    if (notification->match_id != 0) {
        runtime_lobby_changed(notification->node->runtime, notification->match_id,
                              notification->version, notification->owner);
    } else {
        runtime_resync(notification->node->runtime);
    }
    free(notification);
}

static void deliver_notification(void *subject)
{
    struct notification *notification = subject;
    notification->task.run = read_notification;
    node_post(notification->node, notification->life, &notification->task);
}

void world_notify(struct world *world, int64_t match_id)
{
    const struct match_row *row = db_match(&world->db, match_id);
    for (int i = 0; i < world->spec.nodes; i++) {
        if (rng_below(&world->rng, 100) < world->spec.notification_loss_percent) {
            continue;
        }
        struct notification *notification = memory_zeroed(1, sizeof *notification);
        *notification = (struct notification){
            .task = {.run = deliver_notification, .drop = free, .subject = notification},
            .node = &world->nodes[i],
            .life = world->nodes[i].life,
            .match_id = match_id,
            .version = row != NULL ? row->roster.version : 0,
            .owner = row != NULL ? row->owner : 0,
        };
        int64_t delay_ms = rng_between(&world->rng, 0, 2 * world->spec.database_latency_ms);
        virtual_clock_schedule(&world->clock, &notification->task, world_now_ms(world) + delay_ms);
    }
}

struct node *world_node_of(struct world *world, int64_t id)
{
    for (int i = 0; i < world->spec.nodes; i++) {
        if (world->nodes[i].runtime != NULL && runtime_node(world->nodes[i].runtime) == id) {
            return &world->nodes[i];
        }
    }
    return NULL;
}
