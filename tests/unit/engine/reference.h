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
    char walls[8][8];  /* 'h', 'v' or 0, by file and rank */
    char owners[8][8]; /* the seat that placed each */
    bool out[REFERENCE_SEATS];
    bool flags[REFERENCE_SEATS];
    int smashes[REFERENCE_SEATS]; /* made so far */
    int shifts[REFERENCE_SEATS];
    int turn;
};

struct reference {
    const char *mode;
    int seats;
    bool teams;
    struct reference_point goals[REFERENCE_SEATS]; /* -1 matches any file or rank */
    struct reference_point homes[REFERENCE_SEATS]; /* likewise */
    struct reference_position now;
    bool seen[REFERENCE_SEATS][8][8];
    int ply;
    const char *end; /* "playing", "goal", "repetition", "no_moves" or "move_cap" */
    int winner;      /* the seat that arrived, or -1 */
    int past_count;
    struct reference_position past[REFERENCE_PLIES + REFERENCE_SEATS];
};

/* A classic game, each for themselves. `seats` is 2 or 4. */
void reference_init(struct reference *game, int seats);

/* Takes the names on the wire, and keeps `mode`. */
void reference_init_variant(struct reference *game, const char *mode, const char *format);

/* "legal", or the refusal's code, by the true board. `move` is in the output notation. */
const char *reference_check(const struct reference *game, const char *move);
void reference_play(struct reference *game, const char *move);
void reference_eliminate(struct reference *game, int seat);

/* Steps to a win, ignoring pawns, or -1. */
int reference_distance(const struct reference *game, int seat);

bool reference_has_won(const struct reference *game, int seat);

/* Whether `seat` would win, were `quitter` to give up now. */
bool reference_wins_without(const struct reference *game, int seat, int quitter);

/* Whether `seat`, or with -1 a spectator, sees the wall that stands at `x`, `y`. */
bool reference_sees(const struct reference *game, int seat, int x, int y);

/* As reference_check, but what the mover is told. */
const char *reference_tell(const struct reference *game, const char *move);
