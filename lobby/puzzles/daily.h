/* The daily puzzle, and one player's attempt and streak. A move is decided on a snapshot, and
 * commits only if that still stands. */
#pragma once

#include "engine/puzzles/puzzle.h"
#include "ledger/pg/call.h"

/* Its text points into the rows that it was read from. */
struct daily {
    const char *day; /* YYYY-MM-DD */
    const char *ends_at;
    struct puzzle puzzle;
    struct puzzle_attempt attempt;
    int64_t version;
    int mistakes;
    int streak; /* days solved in a row, up to today or yesterday */
    int best_streak;
    const char *day_before; /* NULL if yesterday had no puzzle */
    struct puzzle puzzle_before;
};

/* Gives no rows until the day has been opened. */
void daily_find(struct pg_call call, int64_t player_id);

/* False if what is stored is damaged. */
bool daily_read(const PGresult *rows, struct daily *daily);

/* For a legal move in a puzzle that is not solved yet. */
enum puzzle_verdict daily_play(struct daily *daily, struct move move);

/* Each of these gives one boolean: whether today has a puzzle now, and whether it committed. */
void daily_open(struct pg_call call);
void daily_commit(struct pg_call call, const char *idempotency, int64_t player_id,
                  const struct daily *daily);
