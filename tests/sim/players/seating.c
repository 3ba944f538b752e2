#include "tests/sim/players/seating.h"

#include <inttypes.h>

#include "tests/sim/world/world.h"

static bool is_eligible(struct seating *seating, struct world *world, int64_t player_id)
{
    seating->player_status = db_player_status(&world->db, player_id);
    struct eligibility_query eligibility_query = {.policy = &world->policy,
                                                  .player_status = &seating->player_status,
                                                  .stake = seating->roster.terms.stake};
    return eligibility_check(&eligibility_query) == 0;
}

bool seating_open(struct seating *seating, struct node *node, int64_t player_id,
                  struct game_spec game)
{
    struct world *world = node->world;
    struct terms terms = {
        .stake = game.stake,
        .mode = game.mode,
        .format = game.format,
        .clock = game.clock,
        .fee_bps = world->spec.fee_bps,
        .rules_version = RULES_VERSION,
        .timing = world->spec.timing,
    };
    seating->roster = roster_new(0, &terms);
    seating->owner = runtime_node(node->runtime);
    if (game.private) {
        roster_make_private(&seating->roster, (uint64_t)player_id);
    }
    roster_open(&seating->roster, &(struct player){.id = player_id}, &game.company);
    return is_eligible(seating, world, player_id);
}

bool seating_join(struct seating *seating, struct world *world, int64_t player_id, int64_t id)
{
    seating->roster = db_match(&world->db, id)->roster;
    return is_eligible(seating, world, player_id) &&
           roster_join(&seating->roster, &(struct player){.id = player_id}, seating->roster.code) ==
               REFUSAL_NONE;
}

bool seating_leave(struct seating *seating, struct world *world, int64_t player_id, int64_t id)
{
    seating->roster = db_match(&world->db, id)->roster;
    seating->player_status = db_player_status(&world->db, player_id);
    return roster_leave(&seating->roster, player_id) == REFUSAL_NONE;
}

int64_t seating_commit(const struct seating *seating, struct world *world)
{
    int64_t player_id = seating->player_status.player_id;
    int64_t id =
        db_change_seating(&world->db, &seating->roster, &seating->player_status, seating->owner);
    if (id == 0) {
        return 0;
    }
    if (id > world->model_count) {
        model_open(world, db_match(&world->db, id));
    }
    TRACE(world, id, "player %" PRId64 " %s the lobby", player_id,
          world->db.wallets[player_id].match_id == id ? "joins" : "leaves");
    world_notify(world, id);
    return id;
}
