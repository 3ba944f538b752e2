#include "engine/ai/duel.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "engine/ai/splitmix.h"
#include "engine/board.h"

/* Flood fills, which are most of a search's work, in one vector register. The board is
 * turned so that the goal is to the north. Each of the other eight ranks is then a lane, and the
 * goal rank needs none, since a flood ends on entering it. */

typedef uint16_t lane_squares __attribute__((vector_size(16)));

struct flood_paths {
    lane_squares squares; /* of every shortest way, less the goal */
    lane_squares exits;   /* those in the last lane from which it steps to the goal */
    int steps;
    struct walls cutting; /* on the real board, whether or not they may be placed */
};

typedef uint8_t centre_rows __attribute__((vector_size(8)));
typedef uint64_t halves __attribute__((vector_size(16)));

enum {
    LAST = CENTRES_SIZE - 1,
    RANK = (1 << BOARD_SIZE) - 1,
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "a row of centres is a byte, from the first");

static const lane_squares NOWHERE = {0};
static const lane_squares LANES = {0, 1, 2, 3, 4, 5, 6, 7};

/* As struct passages. */
struct lanes {
    lane_squares north;
    lane_squares east;
};

static inline lane_squares up(lane_squares squares)
{
    return __builtin_shufflevector(NOWHERE, squares, 7, 8, 9, 10, 11, 12, 13, 14);
}

static inline lane_squares down(lane_squares squares)
{
    return __builtin_shufflevector(squares, NOWHERE, 1, 2, 3, 4, 5, 6, 7, 8);
}

static inline bool any(lane_squares squares)
{
    return (((halves)squares)[0] | ((halves)squares)[1]) != 0;
}

static inline uint64_t turned(uint64_t centres, int seat)
{
    return seat == 0 ? centres : __builtin_bswap64(centres);
}

static inline lane_squares squares_at(uint64_t centres, int seat)
{
    return __builtin_convertvector((centre_rows)turned(centres, seat), lane_squares);
}

static inline uint64_t centres_at(lane_squares squares, int seat)
{
    return turned((uint64_t) __builtin_convertvector(squares, centre_rows), seat);
}

static inline struct lanes lanes_of(struct walls walls, int seat)
{
    lane_squares horizontal = squares_at(walls.centres[HORIZONTAL], seat);
    lane_squares vertical = squares_at(walls.centres[VERTICAL], seat);
    return (struct lanes){~(horizontal | horizontal << 1) & RANK,
                          ~(vertical | up(vertical)) & (RANK >> 1)};
}

/* Nowhere for a pawn that has arrived. */
static inline lane_squares start_of(int seat, int square)
{
    int rank = seat == 0 ? square / BOARD_SIZE : BOARD_SIZE - 1 - square / BOARD_SIZE;
    return (lane_squares)(LANES == (uint16_t)rank) & (uint16_t)(1 << square % BOARD_SIZE);
}

static inline lane_squares spread(struct lanes lanes, lane_squares squares)
{
    return squares | up(squares & lanes.north) | (down(squares) & lanes.north) |
           (squares & lanes.east) << 1 | (squares >> 1 & lanes.east);
}

/* For a pawn that has not arrived: its steps to the goal, or BOARD_NO_ROUTE. */
static int flood_steps(struct walls walls, int seat, int square)
{
    struct lanes lanes = lanes_of(walls, seat);
    lane_squares reached = start_of(seat, square);
    int steps = 1;
    for (; (reached & lanes.north)[LAST] == 0; steps++) {
        lane_squares next = spread(lanes, reached);
        if (!any(next ^ reached)) {
            return BOARD_NO_ROUTE;
        }
        reached = next;
    }
    return steps;
}

/* There must be a route. */
static void flood_trace(struct walls walls, int seat, int square, struct flood_paths *paths)
{
    struct lanes lanes = lanes_of(walls, seat);
    lane_squares reached = start_of(seat, square);
    if (!any(reached)) {
        *paths = (struct flood_paths){0};
        return;
    }
    lane_squares within[BOARD_SQUARES];
    int count = 0;
    for (; (reached & lanes.north)[LAST] == 0; reached = spread(lanes, reached)) {
        assert(count < BOARD_SQUARES);
        within[count++] = reached;
    }
    paths->steps = count + 1;

    /* Back from the goal, collecting the edges crossed by their south or west square. */
    lane_squares here = reached & lanes.north & (lane_squares)(LANES == (uint16_t)LAST);
    lane_squares squares = here;
    struct lanes used = {here, NOWHERE};
    paths->exits = here;
    while (count > 0) {
        lane_squares nearer = within[--count];
        lane_squares north = up(here & lanes.north) & nearer;
        lane_squares east = (here & lanes.east) << 1 & nearer;
        lane_squares south = down(here) & lanes.north & nearer;
        lane_squares west = here >> 1 & lanes.east & nearer;
        used.north |= south | down(north);
        used.east |= west | east >> 1;
        here = north | east | south | west;
        squares |= here;
    }
    paths->squares = squares;
    paths->cutting.centres[HORIZONTAL] = centres_at(used.north | used.north >> 1, seat);
    paths->cutting.centres[VERTICAL] = centres_at(used.east | down(used.east), seat);
}

/* Whether the paths of the two seats come within a step of each other. */
static bool flood_paths_touch(struct walls walls, const struct flood_paths paths[2])
{
    /* Seat 1's ranks in seat 0's lanes. Its first rank is seat 0's goal, and drops out. */
    lane_squares second = paths[1].squares;
    lane_squares facing = __builtin_shufflevector(second, paths[1].exits, 15, 7, 6, 5, 4, 3, 2, 1);
    return any(spread(lanes_of(walls, 0), paths[0].squares) & facing) ||
           (paths[0].exits[LAST] & second[0]) != 0;
}

bool duel_suits(const struct position *position)
{
    return position->format == FORMAT_DUEL && position->mode != MODE_CENTER &&
           position->mode != MODE_FLAG && position->seats[0].specials_left == 0 &&
           position->seats[1].specials_left == 0;
}

static void place(struct duel *duel, int wall)
{
    board_shut(&duel->passages, wall);
    walls_add(&duel->walls, wall);
    duel->walls_key ^= splitmix_hash(~(uint64_t)wall);
}

struct duel duel_of(const struct position *position)
{
    struct duel duel = {.passages = board_passages(position->walls), .turn = position->turn};
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        place(&duel, walls_take(&rest));
    }
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        duel.square[seat] = position->seats[seat].square;
        duel.stock[seat] = position->seats[seat].walls_left;
    }
    return duel;
}

struct move duel_move(int move)
{
    return move >= DUEL_PAWN ? move_pawn(move - DUEL_PAWN) : move_wall(move);
}

uint64_t duel_key(const struct duel *duel)
{
    uint64_t rest = duel->turn;
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        rest = rest << 16 | (uint64_t)duel->square[seat] << 8 | duel->stock[seat];
    }
    return duel->walls_key ^ splitmix_hash(rest);
}

void duel_play(struct duel *duel, int legal)
{
    if (legal >= DUEL_PAWN) {
        duel->square[duel->turn] = (uint8_t)(legal - DUEL_PAWN);
    } else {
        place(duel, legal);
        duel->stock[duel->turn]--;
    }
    duel->turn ^= 1;
}

__uint128_t duel_targets(const struct passages *passages, int from, int other)
{
    __uint128_t pawns = squares_of(from) | squares_of(other);
    __uint128_t targets = board_spread(passages, squares_of(from));
    if (squares_have(targets, other)) {
        __uint128_t around = board_spread(passages, squares_of(other));
        int behind = 2 * other - from;
        bool straight = behind >= 0 && squares_have(around, behind);
        targets |= straight ? squares_of(behind) : around;
    }
    return targets & ~pawns;
}

static int steps_with(const struct duel *duel, int seat, int wall)
{
    struct walls walls = duel->walls;
    walls_add(&walls, wall);
    return flood_steps(walls, seat, duel->square[seat]);
}

static bool duel_seals(const struct duel *duel, int wall)
{
    return steps_with(duel, 0, wall) == BOARD_NO_ROUTE ||
           steps_with(duel, 1, wall) == BOARD_NO_ROUTE;
}

/* A wall that would seal the pawn in is no threat, which is what makes a corridor safe. */
static void weigh_threats(const struct duel *duel, int seat, struct walls cutting,
                          struct duel_survey *survey)
{
    struct duel_route *route = &survey->routes[seat];
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        uint64_t centres = cutting.centres[way] & survey->fitting.centres[way];
        for (uint64_t rest = centres & survey->closing.centres[way]; rest != 0; rest &= rest - 1) {
            int steps = steps_with(duel, seat, board_wall(way, __builtin_ctzll(rest)));
            if (steps == BOARD_NO_ROUTE) {
                centres &= ~(rest & -rest);
                survey->fitting.centres[way] &= ~(rest & -rest);
            } else if (steps - route->steps > route->detour) {
                route->detour = steps - route->steps;
            }
        }
        route->cutting.centres[way] = centres;
    }
}

void duel_survey(const struct duel *duel, struct duel_survey *survey)
{
    *survey = (struct duel_survey){0};
    if (duel->stock[0] + duel->stock[1] > 0) {
        struct walls overlapping = board_overlapping(duel->walls);
        struct walls crossing = board_crossing(duel->walls);
        for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
            survey->fitting.centres[way] = ~(overlapping.centres[way] | crossing.centres[way]);
        }
        survey->closing = board_closing(duel->walls);
    }
    struct flood_paths paths[DUEL_SEATS];
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        flood_trace(duel->walls, seat, duel->square[seat], &paths[seat]);
        survey->routes[seat].steps = paths[seat].steps;
        if (duel->stock[!seat] > 0) {
            weigh_threats(duel, seat, paths[seat].cutting, survey);
        }
    }
    survey->may_meet = flood_paths_touch(duel->walls, paths);
}

static const uint64_t WEST_CENTRES = UINT64_C(0x0101010101010101);
static const uint64_t EAST_CENTRES = UINT64_C(0x8080808080808080);

/* The centres, and their neighbours in line with a wall of that orientation. */
static uint64_t along(enum orientation way, uint64_t centres)
{
    return way == HORIZONTAL
               ? centres | (centres & ~EAST_CENTRES) << 1 | (centres & ~WEST_CENTRES) >> 1
               : centres | centres << CENTRES_SIZE | centres >> CENTRES_SIZE;
}

static uint64_t related(const struct duel *duel, const struct duel_survey *survey,
                        enum orientation way)
{
    uint64_t built = along(HORIZONTAL, duel->walls.centres[HORIZONTAL]) |
                     along(VERTICAL, duel->walls.centres[VERTICAL]);
    struct walls threats = survey->routes[duel->turn].cutting;
    return along(way, built | threats.centres[way]) | threats.centres[!way];
}

static int list_walls(const struct duel *duel, enum candidates_reach reach, uint8_t *out)
{
    struct duel_survey survey;
    duel_survey(duel, &survey);
    int count = 0;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        uint64_t rest = survey.routes[!duel->turn].cutting.centres[way];
        if (reach != CANDIDATES_CUTTING) {
            rest |= reach == CANDIDATES_ALL ? UINT64_MAX : related(duel, &survey, way);
        }
        for (rest &= survey.fitting.centres[way]; rest != 0; rest &= rest - 1) {
            int wall = board_wall(way, __builtin_ctzll(rest));
            if (!walls_have(survey.closing, wall) || !duel_seals(duel, wall)) {
                out[count++] = (uint8_t)wall;
            }
        }
    }
    return count;
}

int candidates_list(const struct duel *duel, enum candidates_reach reach,
                    uint8_t out[CANDIDATES_MAX])
{
    int count = 0;
    __uint128_t targets =
        duel_targets(&duel->passages, duel->square[duel->turn], duel->square[!duel->turn]);
    for (; targets != 0; targets &= targets - 1) {
        out[count++] = (uint8_t)(DUEL_PAWN + squares_first(targets));
    }
    return duel->stock[duel->turn] > 0 ? count + list_walls(duel, reach, out + count) : count;
}
