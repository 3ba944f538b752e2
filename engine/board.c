#include "engine/board.h"

#include <assert.h>

static const uint64_t WEST_CENTRES = UINT64_C(0x0101010101010101);
static const uint64_t EAST_CENTRES = UINT64_C(0x8080808080808080);
static const uint64_t SOUTH_CENTRES = UINT64_C(0x00000000000000ff);
static const uint64_t NORTH_CENTRES = UINT64_C(0xff00000000000000);

#define ALL_SQUARES (((__uint128_t)1 << BOARD_SQUARES) - 1)
#define RANK_1 (((__uint128_t)1 << BOARD_SIZE) - 1)
#define FILE_A (ALL_SQUARES / RANK_1) /* every ninth bit */

__uint128_t board_edge(enum direction side)
{
    static const __uint128_t edges[DIRECTIONS] = {
        [NORTH] = RANK_1 << (BOARD_SQUARES - BOARD_SIZE),
        [EAST] = FILE_A << (BOARD_SIZE - 1),
        [SOUTH] = RANK_1,
        [WEST] = FILE_A,
    };
    return edges[side];
}

/* Widens rows of eight centres into rows of nine squares. */
static __uint128_t south_west_squares(uint64_t centres)
{
    __uint128_t squares = 0;
    for (; centres != 0; centres &= centres - 1) {
        int centre = __builtin_ctzll(centres);
        squares |= squares_of(centre + centre / CENTRES_SIZE);
    }
    return squares;
}

static void shut_walls(struct passages *passages, struct walls walls)
{
    __uint128_t horizontal = south_west_squares(walls.centres[HORIZONTAL]);
    __uint128_t vertical = south_west_squares(walls.centres[VERTICAL]);
    passages->north &= ~(horizontal | horizontal << 1);
    passages->east &= ~(vertical | vertical << BOARD_SIZE);
}

struct passages board_passages(struct walls placed)
{
    struct passages passages = {
        .north = ALL_SQUARES & ~board_edge(NORTH),
        .east = ALL_SQUARES & ~board_edge(EAST),
    };
    shut_walls(&passages, placed);
    return passages;
}

void board_shut(struct passages *passages, int wall)
{
    int centre = board_wall_centre(wall);
    __uint128_t square = squares_of(centre + centre / CENTRES_SIZE);
    if (board_wall_orientation(wall) == HORIZONTAL) {
        passages->north &= ~(square | square << 1);
    } else {
        passages->east &= ~(square | square << BOARD_SIZE);
    }
}

int board_distance(const struct passages *passages, int square, __uint128_t goals)
{
    __uint128_t reached = squares_of(square);
    int steps = 0;
    for (; (reached & goals) == 0; steps++) {
        __uint128_t next = board_spread(passages, reached);
        if (next == reached) {
            return BOARD_NO_ROUTE;
        }
        reached = next;
    }
    return steps;
}

static uint64_t east_of(uint64_t centres)
{
    return (centres & ~EAST_CENTRES) << 1;
}

static uint64_t west_of(uint64_t centres)
{
    return (centres & ~WEST_CENTRES) >> 1;
}

static uint64_t north_of(uint64_t centres)
{
    return centres << CENTRES_SIZE;
}

static uint64_t south_of(uint64_t centres)
{
    return centres >> CENTRES_SIZE;
}

struct walls board_overlapping(struct walls placed)
{
    uint64_t horizontal = placed.centres[HORIZONTAL];
    uint64_t vertical = placed.centres[VERTICAL];
    return (struct walls){{
        [HORIZONTAL] = horizontal | east_of(horizontal) | west_of(horizontal),
        [VERTICAL] = vertical | north_of(vertical) | south_of(vertical),
    }};
}

struct walls board_crossing(struct walls placed)
{
    return (struct walls){{
        [HORIZONTAL] = placed.centres[VERTICAL],
        [VERTICAL] = placed.centres[HORIZONTAL],
    }};
}

static uint64_t two_of_three(uint64_t a, uint64_t b, uint64_t c)
{
    return (a & b) | (a & c) | (b & c);
}

/* The centres joined to `points` along placed walls. */
static uint64_t joined_to(struct walls placed, uint64_t points)
{
    uint64_t horizontal = placed.centres[HORIZONTAL];
    uint64_t vertical = placed.centres[VERTICAL];
    uint64_t leads_east = horizontal | west_of(horizontal);
    uint64_t leads_north = vertical | south_of(vertical);
    for (uint64_t before = 0; points != before;) {
        before = points;
        points |= east_of(points & leads_east) | (west_of(points) & leads_east);
        points |= north_of(points & leads_north) | (south_of(points) & leads_north);
    }
    return points;
}

/* Adds the walls that meet one structure at two or more of their ends and centre. */
static void add_closing(struct walls *closing, uint64_t points, bool with_rim)
{
    uint64_t rim = with_rim ? UINT64_MAX : 0;
    uint64_t at_west_end = east_of(points) | (rim & WEST_CENTRES);
    uint64_t at_east_end = west_of(points) | (rim & EAST_CENTRES);
    uint64_t at_south_end = north_of(points) | (rim & SOUTH_CENTRES);
    uint64_t at_north_end = south_of(points) | (rim & NORTH_CENTRES);
    closing->centres[HORIZONTAL] |= two_of_three(at_west_end, points, at_east_end);
    closing->centres[VERTICAL] |= two_of_three(at_south_end, points, at_north_end);
}

struct walls board_closing(struct walls placed)
{
    uint64_t at_rim = (placed.centres[HORIZONTAL] & (WEST_CENTRES | EAST_CENTRES)) |
                      (placed.centres[VERTICAL] & (SOUTH_CENTRES | NORTH_CENTRES));
    struct walls closing = {0};
    uint64_t structure = joined_to(placed, at_rim);
    add_closing(&closing, structure, true);

    uint64_t rest = (placed.centres[HORIZONTAL] | placed.centres[VERTICAL]) & ~structure;
    for (; rest != 0; rest &= ~structure) {
        structure = joined_to(placed, rest & -rest);
        add_closing(&closing, structure, false);
    }
    return closing;
}

/* The centres whose south-west square is one of `squares`. */
static uint64_t south_west_centres(__uint128_t squares)
{
    uint64_t centres = 0;
    for (int rank = 0; rank < CENTRES_SIZE; rank++) {
        centres |= (uint64_t)(squares >> rank) & UINT64_C(0xff) << (rank * CENTRES_SIZE);
    }
    return centres;
}

struct cutting_walls board_cutting_walls(const struct passages *passages, int square,
                                         __uint128_t goals)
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
    int end = squares_first(here);
    for (int step = steps - 1; step >= 0; step--) {
        __uint128_t north = board_step(passages, here, NORTH) & within[step];
        __uint128_t east = board_step(passages, here, EAST) & within[step];
        __uint128_t south = board_step(passages, here, SOUTH) & within[step];
        __uint128_t west = board_step(passages, here, WEST) & within[step];
        used.north |= south | north >> BOARD_SIZE;
        used.east |= west | east >> 1;
        here = north | east | south | west;
    }
    return (struct cutting_walls){
        .steps = steps,
        .end = end,
        .cutting.centres[HORIZONTAL] = south_west_centres(used.north | used.north >> 1),
        .cutting.centres[VERTICAL] = south_west_centres(used.east | used.east >> BOARD_SIZE),
    };
}
