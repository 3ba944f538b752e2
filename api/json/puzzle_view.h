/* What the daily puzzle and Puzzle Rush share: a puzzle as a client sees it, and a move in one. */
#pragma once

#include <jansson.h>

#include "api/json/problem.h"
#include "engine/puzzles/puzzle.h"

struct puzzle_move {
    const char *id;
    int64_t ply;
    const char *move;
};

/* Shows no move that has not been played. */
json_t *view_puzzle(const char *id, const struct puzzle *puzzle,
                    const struct puzzle_attempt *attempt);

/* Adds the verdict on a move to `json`, and the defence's reply to one that was right. */
json_t *view_add_verdict(json_t *json, enum puzzle_verdict verdict,
                         const struct puzzle_attempt *attempt);

bool puzzle_move_read(const json_t *body, struct puzzle_move *sent, struct problem *problem);

/* Whether it is a legal move in this very position. */
bool puzzle_move_check(const struct puzzle_move *sent, const char *id, const struct puzzle *puzzle,
                       const struct puzzle_attempt *attempt, struct move *move,
                       struct problem *problem);
