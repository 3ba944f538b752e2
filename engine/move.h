/* One move: its value, its text, and the reasons it can be refused. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/board.h"

enum move_kind {
    MOVE_KIND_SKIP,  /* - */
    MOVE_KIND_PAWN,  /* e2 */
    MOVE_KIND_WALL,  /* e3h */
    MOVE_KIND_SMASH, /* xe3h */
    MOVE_KIND_SHIFT, /* e3h>c5v */
};

/* Squares and walls are numbered as in engine/board.h. Unused fields are 0. */
struct move {
    uint8_t kind; /* enum move_kind */
    uint8_t at;   /* the square a pawn lands on, or the wall placed, smashed or lifted */
    uint8_t to;   /* where a shifted wall goes */
};

enum {
    MOVE_TEXT_SIZE = 8
};

static inline struct move move_pawn(int square)
{
    assert(square >= 0 && square < BOARD_SQUARES);
    return (struct move){.kind = MOVE_KIND_PAWN, .at = (uint8_t)square};
}

static inline struct move move_wall(int wall)
{
    assert(wall >= 0 && wall < BOARD_WALLS);
    return (struct move){.kind = MOVE_KIND_WALL, .at = (uint8_t)wall};
}

struct move move_skip(void);
struct move move_smash(int wall);
struct move move_shift(int from, int to);
bool move_equal(struct move a, struct move b);

/* For qsort: bytewise by their text. */
int move_compare(const void *a, const void *b);

/* Takes exactly one move, in any letter case, with a wall's letter last (e3h) or first (he3).
 * `text` needs no terminator. Changes nothing on failure. */
bool move_parse(const char *text, size_t length, struct move *move);

/* Fills the rest of `text` with NUL, and returns the length. */
int move_format(struct move move, char text[MOVE_TEXT_SIZE]);

/* In the order they are checked. */
enum move_refusal {
    MOVE_LEGAL,
    MOVE_NOT_PLAYING,
    MOVE_BAD,
    MOVE_WRONG_MODE,
    MOVE_CANNOT_PASS,
    MOVE_UNREACHABLE,
    MOVE_NO_WALLS_LEFT,
    MOVE_NO_SMASHES_LEFT,
    MOVE_NO_SHIFTS_LEFT,
    MOVE_NO_SUCH_WALL,
    MOVE_NOT_YOUR_WALL,
    MOVE_SAME_PLACE,
    MOVE_WALL_OVERLAPS,
    MOVE_WALL_CROSSES,
    MOVE_WALL_SEALS,
    MOVE_WALL_BLOCKED, /* only from visibility_check */
};

/* The name on the wire, and one sentence for the player. Both are static. */
const char *move_refusal_code(enum move_refusal refusal);
const char *move_refusal_detail(enum move_refusal refusal);
