/* The classic duel, cut down for search: a small value that keeps its passages and its hash up to
 * date. A duel's move is a wall's number, or DUEL_PAWN plus a square. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/position.h"

enum {
    DUEL_SEATS = 2,
    DUEL_STOCK = WALLS_MAX / DUEL_SEATS,
    DUEL_PAWN = BOARD_WALLS,
    DUEL_NO_MOVE = UINT8_MAX,
};

struct duel {
    struct passages passages;
    struct walls walls;
    uint64_t walls_key;
    uint8_t square[DUEL_SEATS];
    uint8_t stock[DUEL_SEATS];
    uint8_t turn;
};

/* What the walls mean for one pawn. */
struct duel_route {
    int steps;
    struct walls cutting; /* what the rival could place across a shortest way */
    int detour;           /* the most steps that one of those adds by closing a ring */
};

struct duel_survey {
    struct duel_route routes[DUEL_SEATS];
    struct walls fitting; /* those that neither overlap nor cross */
    struct walls closing; /* only these may seal a pawn in */
    bool may_meet;        /* the pawns' shortest ways touch */
};

/* Whether the rest of the game is played by the classic rules, between two. */
bool duel_suits(const struct position *position);
struct duel duel_of(const struct position *position);
struct move duel_move(int move);

uint64_t duel_key(const struct duel *duel);
void duel_play(struct duel *duel, int legal);

static inline __uint128_t duel_goals(int seat)
{
    __uint128_t rank = ((__uint128_t)1 << BOARD_SIZE) - 1;
    return seat == 0 ? rank << (BOARD_SQUARES - BOARD_SIZE) : rank;
}

/* Where a pawn on `from` may go. Never nowhere, since both pawns have a route. */
__uint128_t duel_targets(const struct passages *passages, int from, int other);

void duel_survey(const struct duel *duel, struct duel_survey *survey);

/* The moves of a duel that deserve a search. */

enum {
    CANDIDATES_MAX = BOARD_WALLS + PAWN_MOVES_MAX
};

/* Each takes in those before it. Pawn moves are always there. */
enum candidates_reach {
    CANDIDATES_CUTTING, /* walls across a shortest way of the rival's */
    CANDIDATES_RELATED, /* walls that touch a wall, or displace one that would cut our way */
    CANDIDATES_ALL,
};

/* Legal moves only, the pawn's first. Returns how many. */
int candidates_list(const struct duel *duel, enum candidates_reach reach,
                    uint8_t out[CANDIDATES_MAX]);
