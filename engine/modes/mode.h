/* What a mode changes in the classic game. Each is one mode_*.c, and leaves the rest NULL. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/position.h"

struct mode_rules {
    const char *name;
    bool has_teams;

    void (*begin)(struct position *position);

    /* As position_distance, through `passages`. */
    int (*distance)(const struct position *position, const struct passages *passages, int seat);

    /* After the pawns, the walls and the stocks have changed, and before the turn passes. */
    void (*played)(struct position *position, int seat, struct move move);

    /* A kind of move of its own, which each seat may make `specials` times. The two functions are
     * asked only about a seat that has one left. */
    enum move_kind special_kind;
    uint8_t specials;
    enum move_refusal specials_spent;
    enum move_refusal (*check_special)(const struct position *position, struct move move);
    int (*list_specials)(const struct position *position, int seat, struct move *out);
};

extern const struct mode_rules mode_center, mode_flag, mode_fog, mode_hammer, mode_shifting;

/* By enum mode. */
extern const struct mode_rules *const mode_table[MODE_COUNT];
