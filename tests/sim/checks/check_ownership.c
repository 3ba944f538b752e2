#include "tests/sim/checks/check_ownership.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/world/world.h"

enum {
    ADOPTION_MAX_MS = 10000,
    /* A neighbour that is well by this long after a death still has time to adopt. */
    RECOVERY_MAX_MS = 2000,
};

struct inquest {
    struct task task;
    struct world *world;
    int64_t dead;
    int64_t died_ms;
    int64_t match_count; /* later lobbies were never its */
};

static void note_orphaned(struct match_model *model, struct node **retired)
{
    struct world *world = model->world;
    int64_t id = model->row->roster.id;
    struct node *node = world_node_of(world, model->owner);
    TRACE(world, id, "loses its owner");
    model->lost_ms = min_ms(model->lost_ms, world_now_ms(world));
    if (node != NULL && node->drained_ms == NEVER_MS) {
        *retired = node;
        CHECK(world, node->history.alone_ms >= db_node(&world->db, model->owner)->renewed_ms,
              "matches stay", id, "node %s was retired with no fault of its own", node->name);
    }
}

static void note_adopted(struct match_model *model)
{
    struct world *world = model->world;
    TRACE(world, model->row->roster.id, "is adopted by %s in epoch %d",
          db_node(&world->db, model->row->owner)->socket_url, model->row->epoch);
    world->totals.adoptions++;
    observe_adopted(model);
    model->adopted_ms = world_now_ms(world);
    model->lost_ms = NEVER_MS;
}

void ownership_changed(struct world *world)
{
    struct node *retired = NULL;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        struct match_model *model = model_of(world, row->roster.id);
        if (row->epoch != model->epoch) {
            note_orphaned(model, &retired);
        }
        if (row->owner != model->owner && row->owner != 0) {
            note_adopted(model);
        }
        model->owner = row->owner;
        model->epoch = row->epoch;
    }
    world->totals.live_nodes_retired += retired != NULL;
}

static bool was_well(const struct node *node, int64_t since_ms)
{
    return node->runtime != NULL && node->drained_ms == NEVER_MS &&
           max_ms(node->history.booted_ms, node->history.faulty_ms) <= since_ms;
}

static void check_adopted(const struct inquest *inquest, const struct match_row *row)
{
    struct world *world = inquest->world;
    int64_t id = row->roster.id;
    CHECK(world, row->owner != inquest->dead, "adoption", id, "its dead node still owns it");

    const struct node *owner = world_node_of(world, row->owner);
    int64_t adopted_ms = model_of(world, id)->adopted_ms;
    bool just_now = adopted_ms > world_now_ms(world) - RECOVERY_MAX_MS / 2;
    if (owner != NULL && was_well(owner, inquest->died_ms) && adopted_ms >= inquest->died_ms &&
        !just_now && row->roster.status == STATUS_PLAYING &&
        db_last_event(row)->epoch != row->epoch) {
        /* A void that waits for a locked wallet is not yet stored. */
        bool is_writing = model_of(world, id)->sending_epoch == row->epoch;
        CHECK(world, is_writing || runtime_find(owner->runtime, id) != NULL, "adoption", id,
              "node %s has not taken it up", owner->name);
    }
}

static void check_retirement(void *subject)
{
    struct inquest *inquest = subject;
    struct world *world = inquest->world;
    bool any_well = false;
    for (int i = 0; i < world->spec.nodes; i++) {
        any_well |= was_well(&world->nodes[i], inquest->died_ms + RECOVERY_MAX_MS);
    }
    world->totals.timed_adoptions += any_well;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        if (any_well && row->roster.id <= inquest->match_count) {
            check_adopted(inquest, row);
        }
    }
    free(inquest);
}

void ownership_leaving(struct node *node)
{
    struct world *world = node->world;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        struct match_model *model = model_of(world, row->roster.id);
        if (row->owner == runtime_node(node->runtime)) {
            model->lost_ms = min_ms(model->lost_ms, world_now_ms(world));
        }
    }
}

void ownership_dying(struct node *node)
{
    struct world *world = node->world;
    int64_t now_ms = world_now_ms(world);
    ownership_leaving(node);
    /* A renewal that lands late is a sign of life, and rightly puts the adoption off. */
    if (node->history.database_ms >= now_ms) {
        return;
    }
    struct inquest *inquest = memory_zeroed(1, sizeof *inquest);
    *inquest = (struct inquest){
        .task = {.run = check_retirement, .drop = free, .subject = inquest},
        .world = world,
        .dead = runtime_node(node->runtime),
        .died_ms = now_ms,
        .match_count = world->db.match_count,
    };
    virtual_clock_schedule(&world->clock, &inquest->task, now_ms + ADOPTION_MAX_MS);
}
