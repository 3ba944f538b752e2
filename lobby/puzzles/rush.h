/* Puzzle Rush. A run lives in the database, on its clock. A change is decided on a snapshot, and
 * commits only if that still stands. */
#pragma once

#include "engine/puzzles/puzzle.h"
#include "ledger/pg/call.h"

enum {
    RUSH_MS = 3 * 60 * 1000,
    RUSH_MISTAKES = 3,
    RUSH_PUZZLES_PER_GRADE = 3,
    RUSH_PUZZLES_MAX = 100,
};

/* Its text is static, or points into the rows that it was read from. */
struct rush {
    int number; /* of the player's latest run, or 0 */
    int version;
    int64_t remaining_ms;
    const char *ending; /* NULL while it goes on */
    int score;
    int mistakes;
    int best;
    struct puzzle puzzle;
    struct puzzle_attempt attempt;

    /* What would be dealt next: in this run, or else as the first of another. */
    struct {
        int64_t id; /* 0 if the shelves have nothing */
        const char *text;
        struct puzzle puzzle;
        bool is_dealt;
    } drawn;
};

void rush_find(struct pg_call call, int64_t player_id);

/* False if what is stored is damaged. */
bool rush_read(const PGresult *rows, struct rush *rush);

bool rush_is_under_way(const struct rush *rush);

/* Counts from 1. */
int rush_puzzle_number(const struct rush *rush);

/* These two are false if the shelves lack a puzzle to deal. Commit nothing then. */
bool rush_start(struct rush *rush);
bool rush_play(struct rush *rush, struct move legal, enum puzzle_verdict *verdict);

void rush_resign(struct rush *rush);

/* Gives one boolean: whether it committed. */
void rush_commit(struct pg_call call, const char *idempotency, int64_t player_id,
                 const struct rush *rush);
