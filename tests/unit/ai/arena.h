/* Plays the computer against itself, or against a plain search, as the runtime would: each seat is
 * given only its own view, and tries again when a wall is blocked. */
#pragma once

#include "engine/ai/ai.h"

enum {
    ARENA_TWO_PLY = 0 /* as a level: the best difference of paths after the best reply, in duels */
};

struct arena_player {
    int level;
    int64_t nodes; /* a move, or 0 */
    int ms;        /* likewise */
};

struct arena {
    enum mode mode;
    enum format format;
    struct arena_player players[2]; /* they take alternate seats */
    int games;                      /* each opening is played twice, with sides swapped */
    uint64_t seed;
};

struct arena_score {
    int wins; /* of the first player */
    int losses;
    int draws;
    int longest;  /* in plies */
    int specials; /* smashes and shifts */
    int blocked;  /* walls refused in fog */
};

struct arena_score arena_play(const struct arena *arena);

/* Plays random moves, half of them the pawn's, unless the game ends first. */
void arena_wander(struct game *game, int plies, uint64_t *seed);
