#include "engine/puzzles/puzzle.h"

struct position puzzle_position(const struct puzzle *puzzle, const struct puzzle_attempt *attempt)
{
    struct position position;
    position_init(&position, MODE_CLASSIC, FORMAT_DUEL);
    for (int i = 0; i < puzzle->line_count; i++) {
        position_play(&position, puzzle->line[i]);
    }
    for (int i = 0; i < attempt->count; i++) {
        position_play(&position, attempt->moves[i]);
    }
    return position;
}

/* Only the winning move has no reply. */
bool puzzle_is_solved(const struct puzzle_attempt *attempt)
{
    return attempt->count % 2 == 1;
}

enum puzzle_verdict puzzle_try(const struct puzzle *puzzle, struct puzzle_attempt *attempt,
                               struct move move)
{
    if (puzzle_is_solved(attempt) || attempt->count == 2 * PUZZLE_WIN_IN_MAX) {
        return PUZZLE_WRONG;
    }
    for (int i = 0; i < puzzle->answer_count; i++) {
        const struct puzzle_answer *answer = &puzzle->answers[i];
        if (answer->from != attempt->at || !move_equal(answer->move, move)) {
            continue;
        }
        attempt->moves[attempt->count++] = move;
        if (answer->reply.kind == MOVE_KIND_SKIP) {
            return PUZZLE_SOLVED;
        }
        attempt->moves[attempt->count++] = answer->reply;
        attempt->at = answer->to;
        return PUZZLE_RIGHT;
    }
    return PUZZLE_WRONG;
}

/* Answers are in the order of their positions, and each leads to a later one. */
struct puzzle_attempt puzzle_solution(const struct puzzle *puzzle)
{
    struct puzzle_attempt attempt = {0};
    for (int i = 0; i < puzzle->answer_count; i++) {
        if (puzzle->answers[i].from == attempt.at) {
            puzzle_try(puzzle, &attempt, puzzle->answers[i].move);
        }
    }
    return attempt;
}
