/* A position and the moves it allows. A plain value: copy it to try a move.
 * It has no past, so the draws are in engine/game.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/board.h"
#include "engine/move.h"
#include "engine/variant.h"

enum {
    WALLS_MAX = 20, /* shared out equally between the seats */
    GOALS_MAX = BOARD_SIZE,
    PAWN_MOVES_MAX = 2 * DIRECTIONS,
    SPECIALS_MAX = WALLS_MAX / 2 * BOARD_WALLS, /* any of a duellist's walls, to anywhere */
    MOVES_MAX = BOARD_WALLS + PAWN_MOVES_MAX + SPECIALS_MAX,
    GOAL_MIDDLE = DIRECTIONS,
};

struct position_seat {
    uint8_t square;
    uint8_t walls_left;
    uint8_t goal;          /* the edge to reach next, as an enum direction, or GOAL_MIDDLE */
    uint8_t specials_left; /* smashes or shifts */
    bool has_flag;
};

struct position {
    struct walls walls;
    struct walls marked[SEATS_MAX]; /* in fog those seen, in shifting those owned */
    struct position_seat seats[SEATS_MAX];
    uint8_t seat_count;
    uint8_t still_in; /* a bit per seat */
    uint8_t turn;
    uint8_t mode;   /* enum mode */
    uint8_t format; /* enum format */
};

void position_init(struct position *position, enum mode mode, enum format format);

static inline bool position_is_in(const struct position *position, int seat)
{
    return (position->still_in >> seat & 1) != 0;
}

/* The pawn's square, as the move that lands on it. */
struct move position_pawn(const struct position *position, int seat);
int position_walls_left(const struct position *position, int seat);

/* These two return how many moves they wrote, sorted bytewise by their text. */
int position_walls(const struct position *position, struct move out[WALLS_MAX]);
int position_goals(const struct position *position, int seat, struct move out[GOALS_MAX]);

__uint128_t position_goal_squares(const struct position *position, int seat);

/* Steps to a win, ignoring pawns. A seat that is out may have BOARD_NO_ROUTE. */
int position_distance(const struct position *position, int seat);

/* The same, with `passages` in place of what its walls leave open. */
int position_distance_through(const struct position *position, const struct passages *passages,
                              int seat);

/* The same for every seat, in less time. */
void position_distances(const struct position *position, int steps[SEATS_MAX]);

/* The seat whose pawn stands on its goal, or SEAT_NONE. */
int position_arrived(const struct position *position);

/* The rest take a position in which nobody has arrived. */

/* Whether `seat` would have a move other than a skip, were it to move. */
bool position_can_move(const struct position *position, int seat);

/* Where a wall may stand, whoever has one to place. */
struct walls position_open_places(const struct position *position);
enum move_refusal position_check_place(const struct position *position, int wall);

enum move_refusal position_check(const struct position *position, struct move move);

/* Sorted bytewise by their text. A seat that cannot move has just the skip. */
int position_legal_moves(const struct position *position, struct move out[MOVES_MAX]);

/* What position_legal_moves would return, only faster. */
int position_count_moves(const struct position *position);

/* Does not check the move again. */
void position_play(struct position *position, struct move legal);

/* The pawn goes, its walls stay, and the turn passes if it was this seat's. */
void position_eliminate(struct position *position, int seat);
