/* Puzzles and attempts as they are stored, and the stock of puzzles that wait in the database. That
 * has a shelf for coming days, and one for each grade. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "engine/puzzles/puzzle.h"
#include "ledger/pg/call.h"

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

enum {
    SHELF_DAILY = 0,
    SHELF_NONE = -1,
    SHELVES = PUZZLE_GRADES + 1,
};

/* How many puzzles each shelf lacks. */
struct stock_shortage {
    int shelves[SHELVES];
};

struct stock_item {
    int shelf;
    struct puzzle puzzle;
};

bool stock_is_full(const struct stock_shortage *shortage);

/* The shelf that wants a puzzle of this grade, and now wants one fewer, or SHELF_NONE. */
int stock_place(struct stock_shortage *shortage, int grade);

/* With no items it only asks what is lacking. */
void stock_add(struct pg_call call, const struct stock_item *items, int count);
struct stock_shortage stock_read_shortage(const PGresult *rows);
