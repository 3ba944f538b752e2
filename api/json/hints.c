#include "api/json/hints.h"

#include "api/json/board_view.h"
#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/json/position_input.h"
#include "api/json/views.h"
#include "engine/hint.h"
#include "engine/visibility.h"
#include "lobby/match/move_history.h"
#include "lobby/match/referee.h"

/* About as much work as an ordinary request. */
enum {
    EFFECTS_PER_REQUEST = BOARD_WALLS + 1,
    PLIES_PER_REQUEST = 250,
};

int hints_replay_surcharge(int plies)
{
    return plies / PLIES_PER_REQUEST;
}

static json_t *view_seat(int seat)
{
    return seat != SEAT_NONE ? json_integer(seat) : json_null();
}

static json_t *view_paths(const struct position *position)
{
    json_t *paths = json_array();
    for (int seat = 0; seat < position->seat_count; seat++) {
        struct move path[HINT_PATH_MAX];
        json_array_append_new(paths, position_is_in(position, seat)
                                         ? view_moves(path, hint_path(position, seat, path))
                                         : json_null());
    }
    return paths;
}

static json_t *view_effects(const struct position *position)
{
    struct move legal[MOVES_MAX];
    struct hint_effect effects[MOVES_MAX];
    int count = hint_effects(position, legal, position_legal_moves(position, legal), effects);
    json_t *view = json_object();
    for (int i = 0; i < count; i++) {
        json_t *steps = json_array();
        for (int seat = 0; seat < position->seat_count; seat++) {
            json_array_append_new(steps, json_integer(effects[i].steps[seat]));
        }
        char text[MOVE_TEXT_SIZE];
        move_format(effects[i].move, text);
        json_object_set_new_nocheck(view, text, steps);
    }
    return view;
}

/* Everything is worked out from `sight`, so nothing that it lacks can show. */
static bool view_hints(struct position sight, int ply, const struct result *result,
                       const json_t *wishes, struct hints *hints, struct problem *problem)
{
    int turn = result == NULL ? sight.turn : SEAT_NONE;
    int seat = turn;
    if (!input_seat(wishes, "seat", sight.seat_count, &seat, problem)) {
        return false;
    }
    if (turn != SEAT_NONE && position_is_in(&sight, seat)) {
        sight.turn = (uint8_t)seat;
    } else {
        seat = SEAT_NONE;
    }
    json_t *effects = seat != SEAT_NONE ? view_effects(&sight) : json_object();
    hints->surcharge = (int)json_object_size(effects) / EFFECTS_PER_REQUEST;
    hints->json = json_pack(
        "{s:i, s:o, s:o, s:o, s:o, s:o, s:o}", "ply", ply, "turn", view_seat(turn), "seat",
        view_seat(seat), "result", result != NULL ? view_result(result) : json_null(), "position",
        view_position(&sight, seat == SEAT_NONE), "paths", view_paths(&sight), "effects", effects);
    return true;
}

bool hints_for_game(const struct game *game, const json_t *wishes, struct hints *hints,
                    struct problem *problem)
{
    const struct position *position = &game->position;
    bool over = game_turn(game) == SEAT_NONE;
    struct result result = over ? referee_result(game->result) : (struct result){0};
    int viewer = SEAT_NONE;
    return input_seat(wishes, "seen_by", position->seat_count, &viewer, problem) &&
           view_hints(viewer != SEAT_NONE ? visibility_of(position, viewer) : *position, game->ply,
                      over ? &result : NULL, wishes, hints, problem);
}

/* `position` is the match's, now or earlier. */
static bool choose_sight(const struct match *match, int64_t player_id, const json_t *wishes,
                         struct position *position, struct problem *problem)
{
    unsigned own = roster_seats_of(&match->roster, player_id);
    bool over = match_result(match) != NULL;
    int viewer = SEAT_NONE;
    if (!input_seat(wishes, "seen_by", position->seat_count, &viewer, problem)) {
        return false;
    }
    if (viewer == SEAT_NONE && !over) {
        *position = visibility_of(position, match_seat_for(match, player_id));
    } else if (viewer != SEAT_NONE) {
        if (!over && visibility_is_limited(position) && (own & 1U << viewer) == 0) {
            return problem_set(problem, PROBLEM_FORBIDDEN,
                               "Until the end, you see the board only from your own seat.");
        }
        *position = visibility_of(position, viewer);
    }
    return true;
}

bool hints_for_match(const struct match *match, int64_t player_id, const json_t *wishes,
                     struct hints *hints, struct problem *problem)
{
    if (!match_has_started(match)) {
        return problem_set(problem, PROBLEM_NOT_LIVE, "A lobby has no position until it starts.");
    }
    int64_t ply = match->game.ply;
    if (input_field(wishes, "ply") != NULL &&
        !input_within(wishes, "ply", 0, match->game.ply, &ply, problem)) {
        return false;
    }
    bool latest = ply == match->game.ply;
    struct position position =
        latest ? match->game.position : move_history_position(match, (int)ply);
    if (!choose_sight(match, player_id, wishes, &position, problem) ||
        !view_hints(position, (int)ply, latest ? match_result(match) : NULL, wishes, hints,
                    problem)) {
        return false;
    }
    hints->surcharge += latest ? 0 : hints_replay_surcharge((int)ply);
    json_object_set_new(hints->json, "id", id_json(ID_MATCH, match->roster.id));
    json_object_set_new(hints->json, "seq", json_integer(match->seq));
    return true;
}
