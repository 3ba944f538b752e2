/* The daily puzzle. The day's first request takes it off the shelf. */
#include "api/json/puzzle_view.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/puzzles/daily.h"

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
    struct puzzle_supply *supply = &API(request)->puzzles;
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

static void on_look_to_show(struct rest_request *request, const PGresult *rows)
{
    struct daily daily;
    if (read_daily(request, rows, &daily)) {
        request_reply(request, 200, view_daily(&daily));
    }
}

void get_daily(struct rest_request *request)
{
    daily_look(request_read(request, on_look_to_show), request->caller.player.id);
}

static void on_look_to_move(struct rest_request *request, const PGresult *rows)
{
    struct puzzle_move sent;
    struct problem problem;
    if (!puzzle_move_read(request->body, &sent, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct daily daily;
    struct move move;
    if (!read_daily(request, rows, &daily)) {
        return;
    }
    if (!puzzle_move_check(&sent, daily.day, &daily.puzzle, &daily.attempt, &move, &problem)) {
        request_fail(request, problem);
        return;
    }
    enum puzzle_verdict verdict = daily_play(&daily, move);
    json_t *json = view_add_verdict(view_daily(&daily), verdict, &daily.attempt);
    const char *memo = request_stage(request, 200, json);
    daily_commit(request_commit(request), memo, request->caller.player.id, &daily);
}

void post_daily_move(struct rest_request *request)
{
    daily_look(request_read(request, on_look_to_move), request->caller.player.id);
}
