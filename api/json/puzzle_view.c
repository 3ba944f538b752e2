#include "api/json/puzzle_view.h"

#include <stdio.h>
#include <string.h>

#include "api/json/board_view.h"
#include "api/json/input.h"

json_t *view_puzzle(const char *id, const struct puzzle *puzzle,
                    const struct puzzle_attempt *attempt)
{
    struct position position = puzzle_position(puzzle, attempt);
    json_t *moves = view_moves(puzzle->line, puzzle->line_count);
    for (int i = 0; i < attempt->count; i++) {
        json_array_append_new(moves, view_move(attempt->moves[i]));
    }
    return json_pack("{s:s, s:i, s:i, s:i, s:i, s:i, s:o, s:o}", "id", id, "grade", puzzle->grade,
                     "seat", puzzle->line_count % 2, "win_in", puzzle->win_in, "moves_left",
                     puzzle->win_in - (attempt->count + 1) / 2, "start_ply", puzzle->line_count,
                     "moves", moves, "position",
                     view_position(&position, puzzle_is_solved(attempt)));
}

json_t *view_add_verdict(json_t *json, enum puzzle_verdict verdict,
                         const struct puzzle_attempt *attempt)
{
    static const char *const NAMES[] = {
        [PUZZLE_WRONG] = "wrong",
        [PUZZLE_RIGHT] = "right",
        [PUZZLE_SOLVED] = "solved",
    };
    json_object_set_new(json, "verdict", json_string(NAMES[verdict]));
    json_object_set_new(json, "reply",
                        verdict == PUZZLE_RIGHT ? view_move(attempt->moves[attempt->count - 1])
                                                : json_null());
    return json;
}

bool puzzle_move_read(const json_t *body, struct puzzle_move *sent, struct problem *problem)
{
    return input_text(body, "id", REQUIRED, &sent->id, problem) &&
           input_integer(body, "ply", REQUIRED, &sent->ply, problem) &&
           input_text(body, "move", REQUIRED, &sent->move, problem);
}

bool puzzle_move_check(const struct puzzle_move *sent, const char *id, const struct puzzle *puzzle,
                       const struct puzzle_attempt *attempt, struct move *move,
                       struct problem *problem)
{
    if (strcmp(sent->id, id) != 0) {
        *problem = problem_of(PROBLEM_STALE_PUZZLE);
        return false;
    }
    if (puzzle_is_solved(attempt)) {
        *problem = problem_of(PROBLEM_ALREADY_SOLVED);
        return false;
    }
    if (sent->ply != puzzle->line_count + attempt->count) {
        *problem = problem_of_refusal(REFUSAL_STALE_PLY);
        return false;
    }
    struct position position = puzzle_position(puzzle, attempt);
    enum move_refusal refusal = move_parse(sent->move, strlen(sent->move), move)
                                    ? position_check(&position, *move)
                                    : MOVE_BAD;
    if (refusal == MOVE_LEGAL) {
        return true;
    }
    *problem = (struct problem){refusal == MOVE_BAD ? 400 : 409, move_refusal_code(refusal), ""};
    (void)snprintf(problem->detail, sizeof problem->detail, "%s", move_refusal_detail(refusal));
    return false;
}
