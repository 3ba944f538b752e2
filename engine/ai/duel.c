#include "engine/ai/duel.h"

#include "engine/ai/flood.h"
#include "engine/ai/splitmix.h"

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
    duel->walls_key ^= scatter(~(uint64_t)wall);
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
    return duel->walls_key ^ scatter(rest);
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

bool duel_seals(const struct duel *duel, int wall)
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
    struct flood_trail trails[DUEL_SEATS];
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        flood_trace(duel->walls, seat, duel->square[seat], &trails[seat]);
        survey->routes[seat].steps = trails[seat].steps;
        if (duel->stock[!seat] > 0) {
            weigh_threats(duel, seat, trails[seat].cutting, survey);
        }
    }
    survey->may_meet = flood_trails_touch(duel->walls, trails);
}
