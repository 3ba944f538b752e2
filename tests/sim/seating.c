#include "tests/sim/seating.h"

#include <inttypes.h>

#include "tests/sim/world.h"

static bool is_eligible(struct seating *seating, struct world *world, int64_t player_id)
{
    seating->player_status = tables_player_status(&world->tables, player_id);
    struct eligibility_query eligibility_query = {&world->policy, &seating->player_status,
                                                  seating->roster.terms.stake, 0};
    return eligibility_check(&eligibility_query) == 0;
}

bool seating_open(struct seating *seating, struct node *node, int64_t player_id, struct wish wish)
{
    struct world *world = node->world;
    struct terms terms = {
        .stake = wish.stake,
        .mode = wish.mode,
        .format = wish.format,
        .clock = wish.clock,
        .fee_bps = world->plan.fee_bps,
        .rules_version = RULES_VERSION,
        .timing = world->plan.timing,
    };
    seating->roster = roster_new(0, &terms);
    seating->owner = runtime_node(node->runtime);
    roster_open(&seating->roster, &(struct player){.id = player_id}, &wish.company);
    return is_eligible(seating, world, player_id);
}

bool seating_join(struct seating *seating, struct world *world, int64_t player_id, int64_t id)
{
    seating->roster = tables_match(&world->tables, id)->roster;
    return is_eligible(seating, world, player_id) &&
           roster_join(&seating->roster, &(struct player){.id = player_id}, NULL) == REFUSAL_NONE;
}

bool seating_leave(struct seating *seating, struct world *world, int64_t player_id, int64_t id)
{
    seating->roster = tables_match(&world->tables, id)->roster;
    seating->player_status = tables_player_status(&world->tables, player_id);
    return roster_leave(&seating->roster, player_id) == REFUSAL_NONE;
}

int64_t seating_commit(const struct seating *seating, struct world *world)
{
    int64_t player_id = seating->player_status.player_id;
    int64_t id = tables_change_seating(&world->tables, &seating->roster, &seating->player_status,
                                       seating->owner);
    if (id == 0) {
        return 0;
    }
    if (id > world->dossier_count) {
        dossier_open(world, tables_match(&world->tables, id));
    }
    TRACE(world, id, "player %" PRId64 " %s the lobby", player_id,
          world->tables.wallets[player_id].match_id == id ? "joins" : "leaves");
    world_hint(world, id);
    return id;
}
