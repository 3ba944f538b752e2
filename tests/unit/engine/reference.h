/* The rules once more, as plainly as they can be written: coordinates, lists and text.
 * It is slow, and shares nothing with the engine, so that the two can check each other. */
#pragma once

#include <stdbool.h>

enum {
    REFERENCE_SEATS = 4,
    REFERENCE_WALLS = 20,
    REFERENCE_PLIES = 1000
};

struct reference_point {
    int x; /* file, from 0 */
    int y; /* rank, from 0 */
};

struct reference_position {
    struct reference_point pawns[REFERENCE_SEATS];
    int stocks[REFERENCE_SEATS];
    char walls[8][8]; /* 'h', 'v' or 0, by file and rank */
    int turn;
};

struct reference {
    int seats;
    struct reference_point goals[REFERENCE_SEATS]; /* -1 matches any file or rank */
    struct reference_position now;
    struct reference_position past[REFERENCE_PLIES];
    int ply;
    const char *end; /* "playing", "goal", "repetition", "no_moves" or "move_cap" */
    int winner;      /* or -1 */
};

/* `seats` is 2 or 4. */
void reference_init(struct reference *game, int seats);

/* "legal", or the refusal's code. `move` is a square, a wall or "-", in the output notation. */
const char *reference_check(const struct reference *game, const char *move);
void reference_play(struct reference *game, const char *move);
int reference_distance(const struct reference *game, int seat);
