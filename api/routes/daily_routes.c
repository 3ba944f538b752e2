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

static void on_opened(struct exchange *exchange, const PGresult *rows)
{
    struct puzzle_supply *supply = &exchange->api->puzzles;
    if (pg_bool(rows, 0, 0)) {
        puzzle_supply_wake(supply);
        exchange_begin(exchange);
    } else {
        puzzle_supply_await(supply, exchange);
    }
}

/* If false, the exchange has been seen to. */
static bool read_daily(struct exchange *exchange, const PGresult *rows, struct daily *daily)
{
    if (PQntuples(rows) == 0) {
        daily_open(exchange_write(exchange, on_opened));
        return false;
    }
    if (!daily_read(rows, daily)) {
        exchange_fail(exchange, problem_of(PROBLEM_INTERNAL));
        return false;
    }
    return true;
}

static void on_look_to_show(struct exchange *exchange, const PGresult *rows)
{
    struct daily daily;
    if (read_daily(exchange, rows, &daily)) {
        exchange_reply(exchange, 200, view_daily(&daily));
    }
}

void get_daily(struct exchange *exchange)
{
    daily_look(exchange_read(exchange, on_look_to_show), exchange->caller.player.id);
}

static void on_look_to_move(struct exchange *exchange, const PGresult *rows)
{
    struct puzzle_move sent;
    struct problem problem;
    if (!puzzle_move_read(exchange->body, &sent, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    struct daily daily;
    struct move move;
    if (!read_daily(exchange, rows, &daily)) {
        return;
    }
    if (!puzzle_move_check(&sent, daily.day, &daily.puzzle, &daily.attempt, &move, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    enum puzzle_verdict verdict = daily_play(&daily, move);
    json_t *json = view_add_verdict(view_daily(&daily), verdict, &daily.attempt);
    const char *memo = exchange_stage(exchange, 200, json);
    daily_commit(exchange_commit(exchange), memo, exchange->caller.player.id, &daily);
}

void post_daily_move(struct exchange *exchange)
{
    daily_look(exchange_read(exchange, on_look_to_move), exchange->caller.player.id);
}
