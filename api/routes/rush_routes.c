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

static void commit(struct exchange *exchange, int status, json_t *json, const struct rush *rush)
{
    const char *memo = exchange_stage(exchange, status, json);
    rush_commit(exchange_commit(exchange), memo, exchange->caller.player.id, rush);
}

static void on_look_to_show(struct exchange *exchange, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_run(rows, &rush, &problem)) {
        exchange_reply(exchange, 200, view_rush(&rush));
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_look_to_start(struct exchange *exchange, const PGresult *rows)
{
    struct rush rush;
    if (!rush_read(rows, &rush)) {
        exchange_fail(exchange, problem_of(PROBLEM_INTERNAL));
    } else if (rush_is_under_way(&rush)) {
        exchange_fail(exchange, problem_of(PROBLEM_RUN_UNDER_WAY));
    } else if (!rush_start(&rush)) {
        puzzle_supply_await(&exchange->api->puzzles, exchange);
    } else {
        puzzle_supply_wake(&exchange->api->puzzles);
        commit(exchange, 201, view_rush(&rush), &rush);
    }
}

static void on_look_to_move(struct exchange *exchange, const PGresult *rows)
{
    struct puzzle_move sent;
    struct rush rush;
    struct problem problem;
    struct move move;
    enum puzzle_verdict verdict = PUZZLE_WRONG;
    char id[ID_TEXT_SIZE];
    if (!puzzle_move_read(exchange->body, &sent, &problem) ||
        !read_live_run(rows, &rush, &problem) ||
        !puzzle_move_check(&sent, puzzle_id(&rush, id), &rush.puzzle, &rush.attempt, &move,
                           &problem)) {
        exchange_fail(exchange, problem);
    } else if (!rush_play(&rush, move, &verdict)) {
        puzzle_supply_await(&exchange->api->puzzles, exchange);
    } else {
        commit(exchange, 200, view_add_verdict(view_rush(&rush), verdict, &rush.attempt), &rush);
    }
}

static void on_look_to_resign(struct exchange *exchange, const PGresult *rows)
{
    struct rush rush;
    struct problem problem;
    if (read_live_run(rows, &rush, &problem)) {
        rush_resign(&rush);
        commit(exchange, 200, view_rush(&rush), &rush);
    } else {
        exchange_fail(exchange, problem);
    }
}

static void look(struct exchange *exchange, exchange_step_fn step)
{
    rush_look(exchange_read(exchange, step), exchange->caller.player.id);
}

void get_rush(struct exchange *exchange)
{
    look(exchange, on_look_to_show);
}

void post_rush(struct exchange *exchange)
{
    look(exchange, on_look_to_start);
}

void post_rush_move(struct exchange *exchange)
{
    look(exchange, on_look_to_move);
}

void post_rush_resignation(struct exchange *exchange)
{
    look(exchange, on_look_to_resign);
}

void get_rush_scores(struct exchange *exchange)
{
    rush_scores(exchange_show(exchange), exchange->caller.player.id);
}
