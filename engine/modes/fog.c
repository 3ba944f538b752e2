/* Fog of War: a wall is hidden from a seat until its pawn has come near. A seat's marked walls are
 * those that it has placed or seen. */
#include "engine/modes/mode.h"

enum {
    SIGHT = 2 /* in king's steps, to the nearest of a wall's four squares */
};

/* Along a file or a rank: the centres whose squares `place` can see, a bit each. */
static uint64_t line_in_sight(int place)
{
    uint64_t line = 0;
    for (int centre = 0; centre < CENTRES_SIZE; centre++) {
        line |= (uint64_t)(centre + 1 >= place - SIGHT && centre <= place + SIGHT) << centre;
    }
    return line;
}

static uint64_t centres_in_sight(int square)
{
    uint64_t files = line_in_sight(square % BOARD_SIZE);
    uint64_t centres = 0;
    for (uint64_t ranks = line_in_sight(square / BOARD_SIZE); ranks != 0; ranks &= ranks - 1) {
        centres |= files << (CENTRES_SIZE * __builtin_ctzll(ranks));
    }
    return centres;
}

static void played(struct position *position, int mover, struct move move)
{
    if (move.kind == MOVE_KIND_WALL) {
        walls_add(&position->marked[mover], move.at);
    }
    for (int seat = 0; seat < position->seat_count; seat++) {
        uint64_t near =
            position_is_in(position, seat) ? centres_in_sight(position->seats[seat].square) : 0;
        for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
            position->marked[seat].centres[way] |= position->walls.centres[way] & near;
        }
    }
}

const struct mode_rules mode_fog = {.name = "fog", .played = played};
