/* Opening, joining and leaving as a node does them: decide on a snapshot, and commit later only if
 * that snapshot still holds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/seating/eligibility.h"
#include "lobby/seating/roster.h"
#include "tests/sim/world/spec.h"

struct node;
struct world;

struct seating {
    struct roster roster;
    struct player_status player_status;
    int64_t owner;
};

/* Each is false if the player is refused. */
bool seating_open(struct seating *seating, struct node *node, int64_t player_id,
                  struct game_spec game);
bool seating_join(struct seating *seating, struct world *world, int64_t player_id, int64_t id);
bool seating_leave(struct seating *seating, struct world *world, int64_t player_id, int64_t id);

/* The lobby's id, or 0 if something changed first. */
int64_t seating_commit(const struct seating *seating, struct world *world);
