/* Capture the Flag: touch the far edge, and then come home. */
#include "engine/modes/mode.h"

static enum direction opposite(enum direction side)
{
    return (enum direction)((side + DIRECTIONS / 2) % DIRECTIONS);
}

/* Two floods at once: where the pawn can be without its flag, and with it. */
static int distance_via(const struct passages *passages, int square, enum direction far)
{
    __uint128_t outward = squares_of(square);
    __uint128_t homeward = 0;
    int steps = 0;
    for (; (homeward & board_edge(opposite(far))) == 0; steps++) {
        __uint128_t next_outward = board_spread(passages, outward);
        __uint128_t next_homeward =
            board_spread(passages, homeward) | (next_outward & board_edge(far));
        if (next_outward == outward && next_homeward == homeward) {
            return BOARD_NO_ROUTE;
        }
        outward = next_outward;
        homeward = next_homeward;
    }
    return steps;
}

static int distance(const struct position *position, const struct passages *passages, int seat)
{
    const struct position_seat *runner = &position->seats[seat];
    return runner->has_flag
               ? board_distance(passages, runner->square, position_goal_squares(position, seat))
               : distance_via(passages, runner->square, (enum direction)runner->goal);
}

static void played(struct position *position, int seat, struct move move)
{
    (void)move;
    struct position_seat *runner = &position->seats[seat];
    if (!runner->has_flag && squares_have(position_goal_squares(position, seat), runner->square)) {
        runner->has_flag = true;
        runner->goal = (uint8_t)opposite((enum direction)runner->goal);
    }
}

const struct mode_rules mode_flag = {.name = "flag", .distance = distance, .played = played};
