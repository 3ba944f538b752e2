/* The contract, on the simulator's store. */
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/integration/store/ask.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/world.h"

struct memory_subject {
    struct subject subject;
    struct world *world;
    struct fake_store fake_store;
};

static struct world *world_of(struct subject *subject)
{
    return ((struct memory_subject *)subject)->world;
}

static void turn(struct subject *subject)
{
    world_run_until(world_of(subject), world_now_ms(world_of(subject)) + 1);
}

static bool change_seating(struct subject *subject, struct roster *roster,
                           const struct player_status *player_status, int64_t owner)
{
    int64_t id = db_change_seating(&world_of(subject)->db, roster, player_status, owner);
    roster->id = id != 0 ? id : roster->id;
    return id != 0;
}

static struct player_status player_status(struct subject *subject, int64_t player_id)
{
    return db_player_status(&world_of(subject)->db, player_id);
}

static int64_t escrow(struct subject *subject, int64_t match_id)
{
    return db_match(&world_of(subject)->db, match_id)->held;
}

static void fund(struct subject *subject, int64_t player_id, int64_t amount)
{
    world_fund(world_of(subject), player_id, amount);
}

static void intervene(struct subject *subject, int64_t node, struct intervention intervention)
{
    db_add_intervention(&world_of(subject)->db,
                        (struct intervention_row){intervention.kind, node, intervention.match_id,
                                                  intervention.seconded, .ended_ms = NEVER_MS});
}

static void lock_wallet(struct subject *subject, int64_t player_id)
{
    for (int id = 1; id <= SUBJECT_PLAYERS; id++) {
        world_of(subject)->db.wallets[id].locked_until_ms = id == player_id ? NEVER_MS : 0;
    }
}

static int setup(void **state)
{
    struct memory_subject *memory = memory_zeroed(1, sizeof *memory);
    memory->world =
        world_new(&(struct world_spec){.players = SUBJECT_PLAYERS}, 1, (struct trace){0});
    fake_store_init(&memory->fake_store, memory->world, NULL);
    memory->subject = (struct subject){
        &memory->fake_store.store,
        turn,
        change_seating,
        player_status,
        escrow,
        fund,
        intervene,
        lock_wallet,
    };
    *state = memory;
    return 0;
}

static int teardown(void **state)
{
    world_free(world_of(*state));
    free(*state);
    return 0;
}

int main(void)
{
    return contract_run(NULL, NULL, setup, teardown);
}
