/* Puzzle Rush. Of two requests that race, one commits, and the other is decided again. */
#include <stdio.h>

#include "api/json/puzzle_view.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/puzzles/rush.h"

/* It names a place in a run, and so tells nothing of the stock. */
static const char *puzzle_id(const struct rush *rush, char text[ID_TEXT_SIZE])
{
    (void)snprintf(text, ID_TEXT_SIZE, "%d-%d", rush->number, rush_puzzle_number(rush));
    return text;
}

static json_t *view_rush(const struct rush *rush)
{
    char id[ID_TEXT_SIZE];
    bool on = rush_is_under_way(rush);
    return json_pack(
        "{s:s, s:s?, s:I, s:i, s:i, s:i, s:i, s:o}", "status", on ? "playing" : "ended", "reason",
        rush->ending, "remaining_ms", (json_int_t)(on ? rush->remaining_ms : 0), "score",
        rush->score, "mistakes", rush->mistakes, "mistakes_left", RUSH_MISTAKES - rush->mistakes,
        "best", rush->best, "puzzle",
        on ? view_puzzle(puzzle_id(rush, id), &rush->puzzle, &rush->attempt) : json_null());
}

static bool refuse(struct problem *problem, enum problem_kind kind)
{
    *problem = problem_of(kind);
    return false;
}

static bool read_run(const PGresult *rows, struct rush *rush, struct problem *problem)
{
    return (rush_read(rows, rush) || refuse(problem, PROBLEM_INTERNAL)) &&
           (rush->number > 0 || refuse(problem, PROBLEM_NO_RUN));
}

static bool read_live_run(const PGresult *rows, struct rush *rush, struct problem *problem)
{
    return read_run(rows, rush, problem) &&
           (rush_is_under_way(rush) || refuse(problem, PROBLEM_RUN_OVER));
}

static void commit(struct rest_request *request, int status, json_t *json, const struct rush *rush)
{
    const char *memo = request_stage(request, status, json);
    rush_commit(request_commit(request), memo, request->caller.player.id, rush);
}

static void on_look_to_show(struct rest_request *request, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_run(rows, &rush, &problem)) {
        request_reply(request, 200, view_rush(&rush));
    } else {
        request_fail(request, problem);
    }
}

static void on_look_to_start(struct rest_request *request, const PGresult *rows)
{
    struct rush rush;
    if (!rush_read(rows, &rush)) {
        request_fail(request, problem_of(PROBLEM_INTERNAL));
    } else if (rush_is_under_way(&rush)) {
        request_fail(request, problem_of(PROBLEM_RUN_UNDER_WAY));
    } else if (!rush_start(&rush)) {
        puzzle_supply_await(&API(request)->puzzles, request);
    } else {
        puzzle_supply_wake(&API(request)->puzzles);
        commit(request, 201, view_rush(&rush), &rush);
    }
}

static void on_look_to_move(struct rest_request *request, const PGresult *rows)
{
    struct puzzle_move sent;
    struct rush rush;
    struct problem problem;
    struct move move;
    enum puzzle_verdict verdict = PUZZLE_WRONG;
    char id[ID_TEXT_SIZE];
    if (!puzzle_move_read(request->body, &sent, &problem) ||
        !read_live_run(rows, &rush, &problem) ||
        !puzzle_move_check(&sent, puzzle_id(&rush, id), &rush.puzzle, &rush.attempt, &move,
                           &problem)) {
        request_fail(request, problem);
    } else if (!rush_play(&rush, move, &verdict)) {
        puzzle_supply_await(&API(request)->puzzles, request);
    } else {
        commit(request, 200, view_add_verdict(view_rush(&rush), verdict, &rush.attempt), &rush);
    }
}

static void on_look_to_resign(struct rest_request *request, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_live_run(rows, &rush, &problem)) {
        rush_resign(&rush);
        commit(request, 200, view_rush(&rush), &rush);
    } else {
        request_fail(request, problem);
    }
}

static void look(struct rest_request *request, request_step_fn step)
{
    rush_look(request_read(request, step), request->caller.player.id);
}

void get_rush(struct rest_request *request)
{
    look(request, on_look_to_show);
}

void post_rush(struct rest_request *request)
{
    look(request, on_look_to_start);
}

void post_rush_move(struct rest_request *request)
{
    look(request, on_look_to_move);
}

void post_rush_resignation(struct rest_request *request)
{
    look(request, on_look_to_resign);
}

void get_rush_scores(struct rest_request *request)
{
    rush_scores(request_show(request), request->caller.player.id);
}
