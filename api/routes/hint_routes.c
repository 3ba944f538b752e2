#include "api/json/hints.h"
#include "api/json/position_input.h"
#include "api/json/views.h"
#include "api/routes/handlers.h"
#include "api/routes/stored_matches.h"
#include "api/state.h"
#include "ledger/money/amount.h"
#include "lobby/store/catalog.h"

enum {
    /* Reading a stored move takes about as long as playing this many. */
    STORED_MOVE_PLIES = 4
};

void post_hints(struct exchange *exchange)
{
    struct game game;
    struct hints hints = {0};
    struct problem problem;
    bool refused = false;
    bool found = input_game(exchange->body, &game, &refused, &problem) &&
                 hints_for_game(&game, exchange->body, &hints, &problem);
    limiter_charge(&exchange->api->limits.addresses, exchange->asker.visitor.address,
                   hints.surcharge + hints_replay_surcharge(game.ply), api_now_ms());
    json_t *json = found ? hints.json : problem_json(&problem);
    if (refused) {
        json_object_set_new(json, "ply", json_integer(game.ply));
    }
    game_free(&game);
    exchange_reply(exchange, found ? 200 : problem.status, json);
}

/* The query, as the object that a socket would send. What is no number reads as -1. */
static json_t *read_wishes(const struct exchange *exchange)
{
    static const char *const NAMES[] = {"ply", "seat", "seen_by"};
    json_t *wishes = json_object();
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        char text[QUERY_VALUE_SIZE];
        int64_t number = 0;
        if (exchange_query(exchange, NAMES[i], text) != HTTP_QUERY_ABSENT) {
            json_object_set_new(wishes, NAMES[i],
                                json_integer(amount_parse(text, &number) ? number : -1));
        }
    }
    return wishes;
}

/* `surcharge` is what it took to get the match. */
static void show_hints(struct exchange *exchange, const struct match *match, int surcharge)
{
    int64_t player_id = exchange->caller.player.id;
    json_t *wishes = read_wishes(exchange);
    struct hints hints = {0};
    struct problem problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    bool found = view_is_open_to(exchange, &match->roster) &&
                 hints_for_match(match, player_id, wishes, &hints, &problem);
    json_decref(wishes);
    limiter_charge(&exchange->api->limits.accounts, (uint64_t)player_id,
                   hints.surcharge + surcharge, api_now_ms());
    if (found) {
        exchange_reply(exchange, 200, hints.json);
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_replayed(struct exchange *exchange, const struct stored_match *stored, int count)
{
    (void)count;
    const struct match *match = &stored->match;
    struct problem problem;
    if (stored_match_can_show(exchange, stored, &problem)) {
        show_hints(exchange, match, hints_replay_surcharge(STORED_MOVE_PLIES * match->game.ply));
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_match(struct exchange *exchange, const PGresult *rows)
{
    stored_matches_replay(exchange, rows, on_replayed);
}

void get_match_hints(struct exchange *exchange)
{
    const struct match *live = runtime_find(exchange->api->runtime, exchange->path_id);
    if (live != NULL) {
        show_hints(exchange, live, 0);
    } else {
        catalog_find(exchange_read(exchange, on_match), exchange->path_id);
    }
}
