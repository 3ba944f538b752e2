/* What a client shows to help a player: shortest paths, and what each wall would do to them.
 * Pawns are no obstacle here. In fog, pass the position through visibility_of first. */
#pragma once

#include <stdint.h>

#include "engine/position.h"

enum {
    HINT_PATH_MAX = 2 * BOARD_SQUARES /* out to a flag, and home again */
};

struct hint_effect {
    struct move move;
    int16_t steps[SEATS_MAX]; /* added to each seat's way to a win; 0 for a seat that is out */
};

/* The steps of one shortest way to a win, and how many. A seat that is out has none. */
int hint_path(const struct position *position, int seat, struct move out[HINT_PATH_MAX]);

/* An effect for each wall, smash and shift among `legal`, in their order, and how many. */
int hint_effects(const struct position *position, const struct move *legal, int count,
                 struct hint_effect *out);
