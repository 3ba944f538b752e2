/* The shelves of puzzles that wait in the database: one for coming days, and one for each grade. */
#pragma once

#include "engine/puzzles/puzzle.h"
#include "ledger/pg/call.h"

enum {
    SHELF_DAILY = 0,
    SHELF_NONE = -1,
    SHELVES = PUZZLE_GRADES + 1,
};

/* How many puzzles each shelf wants. */
struct stock_lack {
    int shelves[SHELVES];
};

struct stock_item {
    int shelf;
    struct puzzle puzzle;
};

bool stock_is_full(const struct stock_lack *lack);

/* The shelf that wants a puzzle of this grade, and now wants one fewer, or SHELF_NONE. */
int stock_place(struct stock_lack *lack, int grade);

/* With no items it only asks what is lacking. */
void stock_add(struct pg_call call, const struct stock_item *items, int count);
struct stock_lack stock_read_lack(const PGresult *rows);
