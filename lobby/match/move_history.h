/* The line of play: what a match's events add up to, less the moves that were taken back. */
#pragma once

#include <stdint.h>

#include "lobby/match/match.h"

struct move_history {
    int count;
    struct move moves[GAME_PLIES_MAX];
    int departures;
    struct {
        int ply; /* how many moves came before */
        int seat;
    } departed[SEATS_MAX];
};

/* As it was after the event `seq`. */
void move_history_read(struct move_history *line, const struct match *match, uint32_t seq);

/* The game as it was after the event `seq`, for game_free. */
struct game move_history_game(const struct match *match, uint32_t seq);

/* Sets the game to the line, after the event of an undo has been added. */
void move_history_rewind(struct match *match);

/* Frees what that keeps. */
void move_history_free(struct match *match);

/* The position in which the move at `ply` of the present line was made. */
struct position move_history_position(const struct match *match, int ply);

/* The event that made the move at `ply` of the present line, or NULL. */
const struct event *move_history_move_at(const struct match *match, int64_t ply);

/* Where an undo by this player would go back to: their last move, or -1. It never brings back a
 * seat that is out. */
int move_history_undo_ply(const struct match *match, int64_t player_id);
