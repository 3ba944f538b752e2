/* A puzzle: a classic duel in which the seat to move can force a win in `win_in` moves of its own
 * and no fewer, and loses by force after any first move but one.
 *
 * It carries every move that keeps the win in time, each with the most stubborn reply, so playing
 * one takes no search. A plain value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/position.h"

enum {
    PUZZLE_GRADES = 5,
    PUZZLE_LINE_MAX = 96,
    PUZZLE_WIN_IN_MIN = 2,
    PUZZLE_WIN_IN_MAX = 9,
    PUZZLE_LOSS_IN_MAX = 12, /* the opponent's moves, after a wrong first move */
    PUZZLE_ANSWERS_MAX = 64,
};

/* The positions in which the player is to move are numbered, from 0 at the start. */
struct puzzle_answer {
    uint8_t from;
    struct move move;
    struct move reply; /* a skip if `move` has won */
    uint8_t to;
};

struct puzzle {
    int grade; /* from 1, the easiest */
    int win_in;
    int line_count;
    struct move line[PUZZLE_LINE_MAX]; /* the game that leads to it */
    int answer_count;
    struct puzzle_answer answers[PUZZLE_ANSWERS_MAX];
};

/* How far a player has got. Zeroed, it is the start. */
struct puzzle_attempt {
    int count;
    struct move moves[2 * PUZZLE_WIN_IN_MAX]; /* of both seats */
    uint8_t at;
};

enum puzzle_verdict {
    PUZZLE_WRONG,
    PUZZLE_RIGHT,
    PUZZLE_SOLVED,
};

struct position puzzle_position(const struct puzzle *puzzle, const struct puzzle_attempt *attempt);

bool puzzle_is_solved(const struct puzzle_attempt *attempt);

/* A right move is added to `attempt`, with its reply. A wrong one changes nothing. */
enum puzzle_verdict puzzle_try(const struct puzzle *puzzle, struct puzzle_attempt *attempt,
                               struct move move);

/* One way to the end. */
struct puzzle_attempt puzzle_solution(const struct puzzle *puzzle);
