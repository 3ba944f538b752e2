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

void post_hints(struct rest_request *request)
{
    struct game game;
    struct hints hints = {0};
    struct problem problem;
    bool refused = false;
    bool found = input_game(request->body, &game, &refused, &problem) &&
                 hints_for_game(&game, request->body, &hints, &problem);
    limiter_charge(&API(request)->limits.addresses, request->target.peer.address,
                   hints.surcharge + hints_replay_surcharge(game.ply), api_now_ms());
    json_t *json = found ? hints.json : problem_json(&problem);
    if (refused) {
        json_object_set_new(json, "ply", json_integer(game.ply));
    }
    game_free(&game);
    request_reply(request, found ? 200 : problem.status, json);
}

/* The query, as the object that a socket would send. What is no number reads as -1. */
static json_t *read_wishes(const struct rest_request *request)
{
    static const char *const NAMES[] = {"ply", "seat", "seen_by"};
    json_t *wishes = json_object();
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        char text[QUERY_VALUE_SIZE];
        int64_t number = 0;
        if (request_query(request, NAMES[i], text) != HTTP_QUERY_ABSENT) {
            json_object_set_new(wishes, NAMES[i],
                                json_integer(amount_parse(text, &number) ? number : -1));
        }
    }
    return wishes;
}

/* `surcharge` is what it took to get the match. */
static void show_hints(struct rest_request *request, const struct match *match, int surcharge)
{
    int64_t player_id = request->caller.player.id;
    json_t *wishes = read_wishes(request);
    struct hints hints = {0};
    struct problem problem = problem_of_refusal(REFUSAL_NOT_FOUND);
    bool found = match_is_open_to(request, &match->roster) &&
                 hints_for_match(match, player_id, wishes, &hints, &problem);
    json_decref(wishes);
    limiter_charge(&API(request)->limits.accounts, (uint64_t)player_id, hints.surcharge + surcharge,
                   api_now_ms());
    if (found) {
        request_reply(request, 200, hints.json);
    } else {
        request_fail(request, problem);
    }
}

static void on_replayed(struct rest_request *request, const struct stored_match *stored, int count)
{
    (void)count;
    const struct match *match = &stored->match;
    struct problem problem;
    if (stored_match_can_show(request, stored, &problem)) {
        show_hints(request, match, hints_replay_surcharge(STORED_MOVE_PLIES * match->game.ply));
    } else {
        request_fail(request, problem);
    }
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    stored_matches_replay(request, rows, on_replayed);
}

void get_match_hints(struct rest_request *request)
{
    const struct match *live = runtime_find(API(request)->runtime, request->path_id);
    if (live != NULL) {
        show_hints(request, live, 0);
    } else {
        catalog_find(request_read(request, on_match), request->path_id);
    }
}
