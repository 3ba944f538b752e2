/* The daily puzzle and Puzzle Rush. Of two requests that race, one commits, and the other is
 * decided again. The day's first request takes its puzzle from the stock. */
#include <stdio.h>
#include <string.h>

#include <jansson.h>

#include "api/jobs/puzzle_supply.h"
#include "api/json/input.h"
#include "api/json/problem.h"
#include "api/json/views.h"
#include "api/routes/routes.h"
#include "engine/puzzles/puzzle.h"
#include "lobby/puzzles/daily.h"
#include "lobby/puzzles/rush.h"

struct puzzle_move {
    const char *id;
    int64_t ply;
    const char *move;
};

/* Shows no move that has not been played. */
static json_t *view_puzzle(const char *id, const struct puzzle *puzzle,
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

/* Adds the verdict on a move to `json`, and the defence's reply to one that was right. */
static json_t *view_add_verdict(json_t *json, enum puzzle_verdict verdict,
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

static bool puzzle_move_read(const json_t *body, struct puzzle_move *sent, struct problem *problem)
{
    return input_text(body, "id", REQUIRED, &sent->id, problem) &&
           input_integer(body, "ply", REQUIRED, &sent->ply, problem) &&
           input_text(body, "move", REQUIRED, &sent->move, problem);
}

/* Whether it is a legal move in this very position. */
static bool puzzle_move_check(const struct puzzle_move *sent, const char *id,
                              const struct puzzle *puzzle, const struct puzzle_attempt *attempt,
                              struct move *move, struct problem *problem)
{
    if (strcmp(sent->id, id) != 0) {
        return problem_refuse(problem, PROBLEM_STALE_PUZZLE);
    }
    if (puzzle_is_solved(attempt)) {
        return problem_refuse(problem, PROBLEM_ALREADY_SOLVED);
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

static json_t *view_daily(const struct daily *daily)
{
    json_t *yesterday = json_null();
    if (daily->day_before != NULL) {
        struct puzzle_attempt solution = puzzle_solution(&daily->puzzle_before);
        yesterday = view_puzzle(daily->day_before, &daily->puzzle_before, &solution);
    }
    return json_pack("{s:s, s:s, s:b, s:i, s:i, s:i, s:o, s:o}", "day", daily->day, "ends_at",
                     daily->ends_at, "solved", puzzle_is_solved(&daily->attempt), "mistakes",
                     daily->mistakes, "streak", daily->streak, "best_streak", daily->best_streak,
                     "puzzle", view_puzzle(daily->day, &daily->puzzle, &daily->attempt),
                     "yesterday", yesterday);
}

static void on_opened(struct rest_request *request, const PGresult *rows)
{
    const struct puzzle_deps *deps = request->deps;
    struct puzzle_supply *supply = deps->supply;
    if (pg_bool(rows, 0, 0)) {
        puzzle_supply_wake(supply);
        request_begin(request);
    } else {
        puzzle_supply_await(supply, request);
    }
}

/* If false, the request has been seen to. */
static bool read_daily(struct rest_request *request, const PGresult *rows, struct daily *daily)
{
    if (PQntuples(rows) == 0) {
        daily_open(request_write(request, on_opened));
        return false;
    }
    if (!daily_read(rows, daily)) {
        request_fail(request, problem_of(PROBLEM_INTERNAL));
        return false;
    }
    return true;
}

static void on_daily_to_show(struct rest_request *request, const PGresult *rows)
{
    struct daily daily;
    if (read_daily(request, rows, &daily)) {
        request_reply(request, 200, view_daily(&daily));
    }
}

static void get_daily(struct rest_request *request)
{
    daily_find(request_read(request, on_daily_to_show), request->caller.player.id);
}

static void on_daily_to_move(struct rest_request *request, const PGresult *rows)
{
    struct puzzle_move sent;
    struct problem problem;
    if (!puzzle_move_read(request->body, &sent, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct daily daily;
    struct move move = {0};
    if (!read_daily(request, rows, &daily)) {
        return;
    }
    if (!puzzle_move_check(&sent, daily.day, &daily.puzzle, &daily.attempt, &move, &problem)) {
        request_fail(request, problem);
        return;
    }
    enum puzzle_verdict verdict = daily_play(&daily, move);
    json_t *json = view_add_verdict(view_daily(&daily), verdict, &daily.attempt);
    const char *idempotency = request_stage(request, 200, json);
    daily_commit(request_commit(request), idempotency, request->caller.player.id, &daily);
}

static void post_daily_move(struct rest_request *request)
{
    daily_find(request_read(request, on_daily_to_move), request->caller.player.id);
}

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

static bool read_run(const PGresult *rows, struct rush *rush, struct problem *problem)
{
    return (rush_read(rows, rush) || problem_refuse(problem, PROBLEM_INTERNAL)) &&
           (rush->number > 0 || problem_refuse(problem, PROBLEM_NO_RUN));
}

static bool read_live_run(const PGresult *rows, struct rush *rush, struct problem *problem)
{
    return read_run(rows, rush, problem) &&
           (rush_is_under_way(rush) || problem_refuse(problem, PROBLEM_RUN_OVER));
}

static void commit_rush(struct rest_request *request, int status, json_t *json,
                        const struct rush *rush)
{
    const char *idempotency = request_stage(request, status, json);
    rush_commit(request_commit(request), idempotency, request->caller.player.id, rush);
}

static void on_rush_to_show(struct rest_request *request, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_run(rows, &rush, &problem)) {
        request_reply(request, 200, view_rush(&rush));
    } else {
        request_fail(request, problem);
    }
}

static void on_rush_to_start(struct rest_request *request, const PGresult *rows)
{
    const struct puzzle_deps *deps = request->deps;
    struct rush rush;
    if (!rush_read(rows, &rush)) {
        request_fail(request, problem_of(PROBLEM_INTERNAL));
    } else if (rush_is_under_way(&rush)) {
        request_fail(request, problem_of(PROBLEM_RUN_UNDER_WAY));
    } else if (!rush_start(&rush)) {
        puzzle_supply_await(deps->supply, request);
    } else {
        puzzle_supply_wake(deps->supply);
        commit_rush(request, 201, view_rush(&rush), &rush);
    }
}

static void on_rush_to_move(struct rest_request *request, const PGresult *rows)
{
    const struct puzzle_deps *deps = request->deps;
    struct puzzle_move sent;
    struct rush rush;
    struct problem problem;
    struct move move = {0};
    enum puzzle_verdict verdict = PUZZLE_WRONG;
    char id[ID_TEXT_SIZE];
    if (!puzzle_move_read(request->body, &sent, &problem) ||
        !read_live_run(rows, &rush, &problem) ||
        !puzzle_move_check(&sent, puzzle_id(&rush, id), &rush.puzzle, &rush.attempt, &move,
                           &problem)) {
        request_fail(request, problem);
    } else if (!rush_play(&rush, move, &verdict)) {
        puzzle_supply_await(deps->supply, request);
    } else {
        commit_rush(request, 200, view_add_verdict(view_rush(&rush), verdict, &rush.attempt),
                    &rush);
    }
}

static void on_rush_to_resign(struct rest_request *request, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_live_run(rows, &rush, &problem)) {
        rush_resign(&rush);
        commit_rush(request, 200, view_rush(&rush), &rush);
    } else {
        request_fail(request, problem);
    }
}

static void read_rush(struct rest_request *request, request_step_fn step)
{
    rush_find(request_read(request, step), request->caller.player.id);
}

static void get_rush(struct rest_request *request)
{
    read_rush(request, on_rush_to_show);
}

static void post_rush(struct rest_request *request)
{
    read_rush(request, on_rush_to_start);
}

static void post_rush_move(struct rest_request *request)
{
    read_rush(request, on_rush_to_move);
}

static void post_rush_resignation(struct rest_request *request)
{
    read_rush(request, on_rush_to_resign);
}

static void get_rush_scores(struct rest_request *request)
{
    PG_SEND(request_show(request), "select rush_scores_json($1)",
            PG_INT(request->caller.player.id));
}

const struct route PUZZLE_ROUTES[] = {
    {"GET", "/v1/puzzles/daily", ACCESS_PLAYER, get_daily},
    {"POST", "/v1/puzzles/daily/moves", ACCESS_PLAYER, post_daily_move},
    {"GET", "/v1/puzzles/rush", ACCESS_PLAYER, get_rush},
    {"POST", "/v1/puzzles/rush", ACCESS_PLAYER, post_rush},
    {"POST", "/v1/puzzles/rush/moves", ACCESS_PLAYER, post_rush_move},
    {"POST", "/v1/puzzles/rush/resign", ACCESS_PLAYER, post_rush_resignation},
    {"GET", "/v1/puzzles/rush/scores", ACCESS_PLAYER, get_rush_scores},
    {0},
};
