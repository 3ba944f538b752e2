#include "lobby/puzzles/rush.h"

#include "lobby/puzzles/stock.h"

enum rush_column {
    COLUMN_NUMBER,
    COLUMN_VERSION,
    COLUMN_REMAINING_MS,
    COLUMN_ENDING,
    COLUMN_SCORE,
    COLUMN_MISTAKES,
    COLUMN_BEST,
    COLUMN_PUZZLE,
    COLUMN_MOVES,
    COLUMN_DRAWN_ID,
    COLUMN_DRAWN,
};

void rush_find(struct pg_call call, int64_t player_id)
{
    PG_SEND(call, "select * from read_rush($1, $2)", PG_INT(player_id),
            PG_INT(RUSH_PUZZLES_PER_GRADE));
}

bool rush_read(const PGresult *rows, struct rush *rush)
{
    *rush = (struct rush){
        .number = (int)pg_int(rows, 0, COLUMN_NUMBER),
        .version = (int)pg_int(rows, 0, COLUMN_VERSION),
        .remaining_ms = pg_int(rows, 0, COLUMN_REMAINING_MS),
        .ending = pg_text(rows, 0, COLUMN_ENDING),
        .score = (int)pg_int(rows, 0, COLUMN_SCORE),
        .mistakes = (int)pg_int(rows, 0, COLUMN_MISTAKES),
        .best = (int)pg_int(rows, 0, COLUMN_BEST),
        .drawn.id = pg_int(rows, 0, COLUMN_DRAWN_ID),
        .drawn.text = pg_text(rows, 0, COLUMN_DRAWN),
    };
    if (rush->drawn.id != 0 && !puzzle_decode(rush->drawn.text, &rush->drawn.puzzle)) {
        return false;
    }
    return !rush_is_under_way(rush) ||
           (puzzle_decode(pg_text(rows, 0, COLUMN_PUZZLE), &rush->puzzle) &&
            puzzle_decode_attempt(pg_text(rows, 0, COLUMN_MOVES), &rush->puzzle, &rush->attempt));
}

bool rush_is_under_way(const struct rush *rush)
{
    return rush->number > 0 && rush->ending == NULL;
}

int rush_puzzle_number(const struct rush *rush)
{
    return rush->score + rush->mistakes + 1;
}

static void deal(struct rush *rush)
{
    rush->puzzle = rush->drawn.puzzle;
    rush->attempt = (struct puzzle_attempt){0};
    rush->drawn.is_dealt = true;
}

bool rush_start(struct rush *rush)
{
    *rush = (struct rush){
        .number = rush->number + 1,
        .remaining_ms = RUSH_MS,
        .best = rush->best,
        .drawn = rush->drawn,
    };
    deal(rush);
    /* Before the clock runs, it costs nothing to wait for an easy one. */
    return rush->drawn.id != 0 && rush->puzzle.grade == 1;
}

bool rush_play(struct rush *rush, struct move legal, enum puzzle_verdict *verdict)
{
    /* Before the verdict, or being put off would tell a player that a move was wrong. */
    if (rush->drawn.id == 0) {
        return false;
    }
    *verdict = puzzle_try(&rush->puzzle, &rush->attempt, legal);
    if (*verdict == PUZZLE_RIGHT) {
        return true;
    }
    rush->score += *verdict == PUZZLE_SOLVED;
    rush->mistakes += *verdict == PUZZLE_WRONG;
    rush->best = rush->score > rush->best ? rush->score : rush->best;
    if (rush->mistakes == RUSH_MISTAKES) {
        rush->ending = "mistakes";
    } else if (rush_puzzle_number(rush) > RUSH_PUZZLES_MAX) {
        rush->ending = "cleared";
    } else {
        deal(rush);
    }
    return true;
}

void rush_resign(struct rush *rush)
{
    rush->ending = "resigned";
}

void rush_commit(struct pg_call call, const char *idempotency, int64_t player_id,
                 const struct rush *rush)
{
    if (rush->version == 0) {
        PG_SEND(call, "select start_rush($1, $2, $3, $4, $5, $6)", idempotency, PG_INT(player_id),
                PG_INT(rush->number), PG_INT(RUSH_MS), PG_INT(rush->drawn.id), rush->drawn.text);
        return;
    }
    char moves[PUZZLE_ATTEMPT_TEXT_SIZE];
    bool deals = rush->drawn.is_dealt;
    PG_SEND(call, "select commit_rush($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", idempotency,
            PG_INT(player_id), PG_INT(rush->number), PG_INT(rush->version), rush->ending,
            PG_INT(rush->score), PG_INT(rush->mistakes),
            puzzle_encode_attempt(&rush->attempt, moves), deals ? PG_INT(rush->drawn.id) : NULL,
            deals ? rush->drawn.text : NULL);
}
