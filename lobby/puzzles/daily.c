#include "lobby/puzzles/daily.h"

#include "lobby/puzzles/stock.h"

enum daily_column {
    COLUMN_DAY,
    COLUMN_ENDS_AT,
    COLUMN_PUZZLE,
    COLUMN_MOVES,
    COLUMN_VERSION,
    COLUMN_MISTAKES,
    COLUMN_STREAK,
    COLUMN_BEST_STREAK,
    COLUMN_DAY_BEFORE,
    COLUMN_PUZZLE_BEFORE,
};

void daily_find(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select * from read_daily($1)", PG_INT(player_id));
}

bool daily_read(const PGresult *rows, struct daily *daily)
{
    *daily = (struct daily){
        .day = pg_text(rows, 0, COLUMN_DAY),
        .ends_at = pg_text(rows, 0, COLUMN_ENDS_AT),
        .version = pg_int(rows, 0, COLUMN_VERSION),
        .mistakes = (int)pg_int(rows, 0, COLUMN_MISTAKES),
        .streak = (int)pg_int(rows, 0, COLUMN_STREAK),
        .best_streak = (int)pg_int(rows, 0, COLUMN_BEST_STREAK),
    };
    const char *before = pg_text(rows, 0, COLUMN_PUZZLE_BEFORE);
    if (before != NULL && puzzle_decode(before, &daily->puzzle_before)) {
        daily->day_before = pg_text(rows, 0, COLUMN_DAY_BEFORE);
    }
    return puzzle_decode(pg_text(rows, 0, COLUMN_PUZZLE), &daily->puzzle) &&
           puzzle_decode_attempt(pg_text(rows, 0, COLUMN_MOVES), &daily->puzzle, &daily->attempt);
}

enum puzzle_verdict daily_play(struct daily *daily, struct move move)
{
    enum puzzle_verdict verdict = puzzle_try(&daily->puzzle, &daily->attempt, move);
    daily->mistakes += verdict == PUZZLE_WRONG;
    daily->streak += verdict == PUZZLE_SOLVED;
    if (daily->streak > daily->best_streak) {
        daily->best_streak = daily->streak;
    }
    return verdict;
}

void daily_open(struct pg_call call)
{
    pg_send(call, "select open_daily()", NULL, 0);
}

void daily_commit(struct pg_call call, const char *idempotency, int64_t player_id,
                  const struct daily *daily)
{
    char moves[PUZZLE_ATTEMPT_TEXT_SIZE];
    PG_SEND(call, "select commit_daily($1, $2, $3, $4, $5, $6, $7, $8, $9)", idempotency,
            PG_INT(player_id), PG_INT(daily->version), daily->day,
            puzzle_encode_attempt(&daily->attempt, moves), PG_INT(daily->mistakes),
            PG_BOOL(puzzle_is_solved(&daily->attempt)), PG_INT(daily->streak),
            PG_INT(daily->best_streak));
}
