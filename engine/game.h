/* A game: a position, and enough of its past to call the draws. It keeps no list of moves.
 * It owns memory, so release it with game_free and copy it with game_copy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/move.h"
#include "engine/position.h"
#include "engine/variant.h"

enum {
    GAME_PLIES_MAX = 1000,
    GAME_OCCURRENCES_MAX = 3
};

enum game_end {
    GAME_PLAYING,
    GAME_GOAL,
    GAME_REPETITION,
    GAME_NO_MOVES,
    GAME_MOVE_CAP
};

struct game_result {
    enum game_end end;
    unsigned winners; /* a bit per seat; 0 unless GAME_GOAL */
};

/* The earlier positions that can still recur: those since the last irreversible move. */
struct game_history {
    uint32_t *keys;
    uint16_t count;
    uint16_t capacity;
};

struct game {
    struct position position;
    int ply; /* moves made so far */
    struct game_result result;
    struct game_history history;
};

struct game_step {
    int turn; /* SEAT_NONE once over */
    struct game_result result;
};

void game_init(struct game *game, enum mode mode, enum format format);

/* `copy` is for game_free. */
void game_copy(struct game *copy, const struct game *game);

/* Safe on a zeroed game, and safe to repeat. */
void game_free(struct game *game);

/* The seat to move, or SEAT_NONE once the game is over. */
int game_turn(const struct game *game);

enum move_refusal game_check(const struct game *game, struct move move);

/* How often `position`, which pawn moves alone lead to, has stood before the present one. */
int game_occurrences(const struct game *game, const struct position *position);

/* What would follow a legal move. Changes nothing. */
struct game_step game_peek(const struct game *game, struct move legal);

void game_play(struct game *game, struct move legal);

/* The side that is left to win if `seat` gives up, or 0 if the others play on without it. */
unsigned game_winners_without(const struct game *game, int seat);

/* For a seat whose going leaves no winner. It is no move, so the ply stays. */
void game_eliminate(struct game *game, int seat);

/* Whether the seat to move has no legal move but the skip, which the caller then plays for it. */
bool game_must_skip(const struct game *game);

/* Sorted bytewise by their text. A finished game has none. */
int game_legal_moves(const struct game *game, struct move out[MOVES_MAX]);

/* Starts a game from a position that someone has set up.
 *
 * `given` is a position from position_init, in which the caller has changed any of: the walls, the
 * turn, who is still in, and each seat's square, stocks, flag and (in shifting) own walls. In fog,
 * every seat has seen these walls.
 *
 * Returns NULL, or a static sentence on why the rules allow no such position. */
const char *setup_game(struct game *game, const struct position *given);

/* Counts move sequences, to compare one move generator with another. */

/* Classic counts to this depth fit 64 bits. No count that does not would ever finish. */
enum {
    PERFT_DEPTH_MAX = 9
};

/* The sequences of exactly `depth` legal moves. A win ends a sequence, and no draw does. */
uint64_t perft_count(const struct position *position, int depth);
