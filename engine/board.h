/* The board's geometry, on bitboards. Knows walls and routes, but no seats or turns.
 *
 * A square is rank * 9 + file, from a1 = 0 to i9 = 80, and a set of squares is 128 bits.
 * A centre, where four squares meet, is rank * 8 + file of the south-west one, and a set of
 * centres is 64 bits. A wall is orientation * 64 + centre. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    BOARD_SIZE = 9,
    BOARD_SQUARES = BOARD_SIZE * BOARD_SIZE,
    CENTRES_SIZE = BOARD_SIZE - 1,
    BOARD_CENTRES = CENTRES_SIZE * CENTRES_SIZE,
    BOARD_WALLS = 2 * BOARD_CENTRES,
    BOARD_NO_ROUTE = -1,
};

enum orientation {
    HORIZONTAL,
    VERTICAL,
    ORIENTATIONS
};

/* Clockwise, so that the next and the previous are at right angles. */
enum direction {
    NORTH,
    EAST,
    SOUTH,
    WEST,
    DIRECTIONS
};

/* A set of walls, as the centres of each orientation. */
struct walls {
    uint64_t centres[ORIENTATIONS];
};

/* The squares that no wall or edge shuts on their north side, and on their east side. */
struct passages {
    __uint128_t north;
    __uint128_t east;
};

static inline int board_wall(enum orientation orientation, int centre)
{
    return (int)orientation * BOARD_CENTRES + centre;
}

static inline enum orientation board_wall_orientation(int wall)
{
    return wall < BOARD_CENTRES ? HORIZONTAL : VERTICAL;
}

static inline int board_wall_centre(int wall)
{
    return wall & (BOARD_CENTRES - 1);
}

static inline __uint128_t squares_of(int square)
{
    return (__uint128_t)1 << square;
}

static inline bool squares_have(__uint128_t squares, int square)
{
    return (squares & squares_of(square)) != 0;
}

static inline int squares_count(__uint128_t squares)
{
    return __builtin_popcountll((uint64_t)squares) +
           __builtin_popcountll((uint64_t)(squares >> 64));
}

static inline bool walls_have(struct walls walls, int wall)
{
    return (walls.centres[board_wall_orientation(wall)] >> board_wall_centre(wall) & 1) != 0;
}

static inline void walls_add(struct walls *walls, int wall)
{
    walls->centres[board_wall_orientation(wall)] |= UINT64_C(1) << board_wall_centre(wall);
}

static inline void walls_remove(struct walls *walls, int wall)
{
    walls->centres[board_wall_orientation(wall)] &= ~(UINT64_C(1) << board_wall_centre(wall));
}

/* Removes the first wall of a set that has one, and returns it. */
static inline int walls_take(struct walls *walls)
{
    enum orientation way = walls->centres[HORIZONTAL] != 0 ? HORIZONTAL : VERTICAL;
    int wall = board_wall(way, __builtin_ctzll(walls->centres[way]));
    walls->centres[way] &= walls->centres[way] - 1;
    return wall;
}

static inline int walls_count(struct walls walls)
{
    return __builtin_popcountll(walls.centres[HORIZONTAL]) +
           __builtin_popcountll(walls.centres[VERTICAL]);
}

/* Where `squares` get to by one step towards `direction`. Those that cannot take it drop out. */
static inline __uint128_t board_step(const struct passages *passages, __uint128_t squares,
                                     enum direction direction)
{
    switch (direction) {
    case NORTH:
        return (squares & passages->north) << BOARD_SIZE;
    case EAST:
        return (squares & passages->east) << 1;
    case SOUTH:
        return squares >> BOARD_SIZE & passages->north;
    default:
        return squares >> 1 & passages->east;
    }
}

/* `squares`, and all that are one step from them. */
static inline __uint128_t board_spread(const struct passages *passages, __uint128_t squares)
{
    return squares | board_step(passages, squares, NORTH) | board_step(passages, squares, EAST) |
           board_step(passages, squares, SOUTH) | board_step(passages, squares, WEST);
}

/* The nine squares along one side of the board. */
__uint128_t board_edge(enum direction side);

struct passages board_passages(struct walls placed);
void board_shut(struct passages *passages, int wall);

/* The fewest steps from `square` to one of `goals`, or BOARD_NO_ROUTE. */
int board_distance(const struct passages *passages, int square, __uint128_t goals);

/* The walls that would share an edge with a placed one. */
struct walls board_overlapping(struct walls placed);

/* The walls that would cross a placed one at its centre. */
struct walls board_crossing(struct walls placed);

/* The walls that would close a ring, by meeting one connected structure of walls and rim twice.
 * No other wall can part two squares, so no other wall needs its routes checked. */
struct walls board_closing(struct walls placed);

/* The walls that would cut a pawn's shortest paths. Only such a wall can lengthen its way. */
struct cutting_walls {
    int steps;
    int end;              /* a nearest goal square */
    struct walls cutting; /* whether or not they may be placed */
};

/* There must be a route. */
struct cutting_walls board_cutting_walls(const struct passages *passages, int square,
                                         __uint128_t goals);

static inline int squares_first(__uint128_t squares)
{
    return (uint64_t)squares != 0 ? __builtin_ctzll((uint64_t)squares)
                                  : 64 + __builtin_ctzll((uint64_t)(squares >> 64));
}
