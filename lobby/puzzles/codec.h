/* Puzzles and attempts as they are stored. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "engine/puzzles/puzzle.h"

enum {
    PUZZLE_ATTEMPT_TEXT_SIZE = 2 * PUZZLE_WIN_IN_MAX * MOVE_TEXT_SIZE
};

/* {grade, win_in, line, answers: [[from, move, reply, to]]}, as a new reference. */
json_t *puzzle_encode(const struct puzzle *puzzle);

const char *puzzle_encode_attempt(const struct puzzle_attempt *attempt,
                                  char text[PUZZLE_ATTEMPT_TEXT_SIZE]);

/* These are false for anything that the two above could not have given. */
bool puzzle_decode(const char *json_text, struct puzzle *puzzle);
bool puzzle_decode_attempt(const char *text, const struct puzzle *puzzle,
                           struct puzzle_attempt *attempt);
