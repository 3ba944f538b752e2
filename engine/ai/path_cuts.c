#include "engine/ai/path_cuts.h"

#include <assert.h>

/* The centres whose south-west square is one of `squares`. */
static uint64_t trail_centres(__uint128_t squares)
{
    uint64_t centres = 0;
    for (int rank = 0; rank < CENTRES_SIZE; rank++) {
        centres |= (uint64_t)(squares >> rank) & UINT64_C(0xff) << (rank * CENTRES_SIZE);
    }
    return centres;
}

struct path_cuts path_cuts_find(const struct passages *passages, int square, __uint128_t goals)
{
    __uint128_t within[BOARD_SQUARES];
    int steps = 0;
    for (within[0] = squares_of(square); (within[steps] & goals) == 0; steps++) {
        assert(steps + 1 < BOARD_SQUARES);
        within[steps + 1] = board_spread(passages, within[steps]);
    }

    /* Back from the goal, collecting the edges crossed by their south or west square. */
    struct passages used = {0};
    __uint128_t here = within[steps] & goals;
    int end = path_cuts_first_square(here);
    for (int step = steps - 1; step >= 0; step--) {
        __uint128_t north = board_step(passages, here, NORTH) & within[step];
        __uint128_t east = board_step(passages, here, EAST) & within[step];
        __uint128_t south = board_step(passages, here, SOUTH) & within[step];
        __uint128_t west = board_step(passages, here, WEST) & within[step];
        used.north |= south | north >> BOARD_SIZE;
        used.east |= west | east >> 1;
        here = north | east | south | west;
    }
    return (struct path_cuts){
        .steps = steps,
        .end = end,
        .cutting.centres[HORIZONTAL] = trail_centres(used.north | used.north >> 1),
        .cutting.centres[VERTICAL] = trail_centres(used.east | used.east >> BOARD_SIZE),
    };
}
