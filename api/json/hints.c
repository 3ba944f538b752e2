#include "api/json/hints.h"

#include <stdlib.h>

#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/json/position_text.h"
#include "api/json/views.h"
#include "engine/game.h"
#include "engine/notation.h"
#include "engine/visibility.h"
#include "lobby/match/match.h"
#include "lobby/match/referee.h"

/* An optional seat, from 0 to `seats` - 1. */
static bool input_seat(const json_t *object, const char *key, int seats, int *seat,
                       struct problem *problem)
{
    int64_t given = *seat;
    bool fits = input_field(object, key) == NULL ||
                input_within(object, key, 0, seats - 1, &given, problem);
    *seat = (int)given;
    return fits;
}

static bool read_place(const json_t *text, enum move_kind kind, uint8_t *at)
{
    struct move move = {0};
    bool fits = json_is_string(text) &&
                move_parse(json_string_value(text), json_string_length(text), &move) &&
                move.kind == kind;
    *at = move.at;
    return fits;
}

static bool read_walls(const json_t *list, struct walls *walls)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        uint8_t wall = 0;
        if (!read_place(json_array_get(list, i), MOVE_KIND_WALL, &wall) ||
            walls_have(*walls, wall)) {
            return false;
        }
        walls_add(walls, wall);
    }
    return json_is_array(list);
}

static bool read_count(const json_t *value, uint8_t *count)
{
    *count = (uint8_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) == *count;
}

static bool read_pawn(const json_t *value, struct position *position, int seat)
{
    if (json_is_null(value)) {
        position->still_in &= (uint8_t) ~(1U << seat);
        return true;
    }
    return read_place(value, MOVE_KIND_PAWN, &position->seats[seat].square);
}

static bool read_walls_left(const json_t *value, struct position *position, int seat)
{
    return read_count(value, &position->seats[seat].walls_left);
}

static bool read_flag(const json_t *value, struct position *position, int seat)
{
    position->seats[seat].has_flag = json_is_true(value);
    return json_is_boolean(value);
}

static bool read_specials_left(const json_t *value, struct position *position, int seat)
{
    return read_count(value, &position->seats[seat].specials_left);
}

static bool read_own_walls(const json_t *value, struct position *position, int seat)
{
    return read_walls(value, &position->marked[seat]);
}

/* The reverse of position_text. What is absent stays as at the start. */
static bool read_position(const json_t *given, struct position *position, struct problem *problem)
{
    enum {
        EVERY_MODE = -1
    };
    static const struct {
        const char *key;
        int mode;
        bool (*read)(const json_t *value, struct position *position, int seat);
        const char *what;
    } BY_SEAT[] = {
        {"pawns", EVERY_MODE, read_pawn, "a square or null"},
        {"walls_left", EVERY_MODE, read_walls_left, "a count"},
        {"flags", MODE_FLAG, read_flag, "true or false"},
        {"smashes_left", MODE_HAMMER, read_specials_left, "a count"},
        {"shifts_left", MODE_SHIFTING, read_specials_left, "a count"},
        {"own_walls", MODE_SHIFTING, read_own_walls, "a list of walls"},
    };
    if (given != NULL && !json_is_object(given)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "position must be an object.");
    }
    const json_t *walls = input_field(given, "walls");
    if (walls != NULL && !read_walls(walls, &position->walls)) {
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "position.walls must list walls such as e3h, each once.");
    }
    for (size_t i = 0; i < sizeof BY_SEAT / sizeof BY_SEAT[0]; i++) {
        const json_t *list = input_field(given, BY_SEAT[i].key);
        if (list == NULL || (BY_SEAT[i].mode != EVERY_MODE && BY_SEAT[i].mode != position->mode)) {
            continue;
        }
        bool fits = json_array_size(list) == position->seat_count;
        for (int seat = 0; fits && seat < position->seat_count; seat++) {
            fits = BY_SEAT[i].read(json_array_get(list, (size_t)seat), position, seat);
        }
        if (!fits) {
            return problem_set(problem, PROBLEM_BAD_FIELD,
                               "position.%s must list %s for each of %d seats.", BY_SEAT[i].key,
                               BY_SEAT[i].what, position->seat_count);
        }
    }
    return true;
}

static bool read_start(const json_t *body, struct game *game, struct problem *problem)
{
    enum mode mode = MODE_CLASSIC;
    enum format format = FORMAT_DUEL;
    if (!input_variant(body, &mode, &format, problem)) {
        return false;
    }
    struct position position;
    position_init(&position, mode, format);
    if (!read_position(input_field(body, "position"), &position, problem)) {
        return false;
    }
    int turn = position.still_in != 0 ? __builtin_ctz(position.still_in) : 0;
    if (!input_seat(body, "turn", position.seat_count, &turn, problem)) {
        return false;
    }
    position.turn = (uint8_t)turn;
    const char *fault = setup_game(game, &position);
    return fault == NULL || problem_set(problem, PROBLEM_BAD_POSITION, "%s", fault);
}

/* Takes the next move's text off `moves`, which is a list or else the string `rest`. */
static bool next_word(const json_t *moves, int ply, struct notation_text *rest,
                      struct notation_text *word)
{
    if (!json_is_array(moves)) {
        return rest->length > 0 && notation_next(rest, word);
    }
    const json_t *item = json_array_get(moves, (size_t)ply);
    *word = (struct notation_text){json_is_string(item) ? json_string_value(item) : "",
                                   json_string_length(item)};
    return item != NULL;
}

static bool refuse_departures(struct problem *problem)
{
    return problem_set(problem, PROBLEM_BAD_FIELD,
                       "eliminated must list {seat, ply} in the order of play, for seats that were "
                       "in and left at least two others playing.");
}

/* Those of `departures`, from number `*gone` on, that came at the game's ply. */
static bool eliminate(const json_t *departures, size_t *gone, struct game *game,
                      struct problem *problem)
{
    for (; *gone < json_array_size(departures); ++*gone) {
        const json_t *departure = json_array_get(departures, *gone);
        int64_t ply = 0;
        int64_t seat = 0;
        if (!input_within(departure, "ply", game->ply, GAME_PLIES_MAX, &ply, problem) ||
            !input_within(departure, "seat", 0, game->position.seat_count - 1, &seat, problem)) {
            return refuse_departures(problem);
        }
        if (ply > game->ply) {
            break;
        }
        if (game_turn(game) == SEAT_NONE || !position_is_in(&game->position, (int)seat) ||
            game_winners_without(game, (int)seat) != 0) {
            return refuse_departures(problem);
        }
        game_eliminate(game, (int)seat);
    }
    return true;
}

bool input_game(const json_t *body, struct game *game, bool *refused, struct problem *problem)
{
    *game = (struct game){0};
    const json_t *moves = input_field(body, "moves");
    const json_t *departures = input_field(body, "eliminated");
    if (moves != NULL && !json_is_string(moves) && !json_is_array(moves)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "moves must be a string or a list.");
    }
    if (departures != NULL && !json_is_array(departures)) {
        return refuse_departures(problem);
    }
    if (!read_start(body, game, problem)) {
        return false;
    }
    struct notation_text rest = {json_string_value(moves), json_string_length(moves)};
    struct notation_text word;
    size_t gone = 0;
    while (eliminate(departures, &gone, game, problem)) {
        if (!next_word(moves, game->ply, &rest, &word)) {
            return gone == json_array_size(departures) || refuse_departures(problem);
        }
        enum move_refusal refusal = notation_play_word(game, word);
        if (refusal != MOVE_LEGAL) {
            *refused = true;
            *problem = problem_of_move(refusal);
            break;
        }
    }
    return false;
}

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

struct hints hints_add(const char *object, const struct position *visible, bool over)
{
    int effects = 0;
    char *text = position_text_add_hints(object, visible, over, &effects);
    return (struct hints){text, effects / EFFECTS_PER_REQUEST};
}

/* Everything is worked out from `visible`, so nothing that it lacks can show. The text begins with
 * the members of `head`. */
static bool view_hints(json_t *head, struct position visible, int ply, const struct result *result,
                       const json_t *options, struct hints *hints, struct problem *problem)
{
    int turn = result == NULL ? visible.turn : SEAT_NONE;
    int seat = turn;
    if (!input_seat(options, "seat", visible.seat_count, &seat, problem)) {
        return false;
    }
    if (turn != SEAT_NONE && position_is_in(&visible, seat)) {
        visible.turn = (uint8_t)seat;
    } else {
        seat = SEAT_NONE;
    }
    json_object_update_new(head, json_pack("{s:i, s:o, s:o, s:o}", "ply", ply, "turn",
                                           view_seat(turn), "seat", view_seat(seat), "result",
                                           result != NULL ? view_result(result) : json_null()));
    char *text = json_dumps(head, JSON_COMPACT);
    *hints = hints_add(text, &visible, seat == SEAT_NONE);
    free(text);
    return true;
}

bool hints_for_game(const struct game *game, const json_t *options, struct hints *hints,
                    struct problem *problem)
{
    const struct position *position = &game->position;
    bool over = game_turn(game) == SEAT_NONE;
    struct result result = over ? referee_result(game->result) : (struct result){0};
    int viewer = SEAT_NONE;
    json_t *head = json_object();
    bool found = input_seat(options, "seen_by", position->seat_count, &viewer, problem) &&
                 view_hints(head, viewer != SEAT_NONE ? visibility_of(position, viewer) : *position,
                            game->ply, over ? &result : NULL, options, hints, problem);
    json_decref(head);
    return found;
}

/* `position` is the match's, now or earlier. */
static bool choose_sight(const struct match *match, int64_t player_id, const json_t *options,
                         struct position *position, struct problem *problem)
{
    unsigned own = roster_seats_of(&match->roster, player_id);
    bool over = match_result(match) != NULL;
    int viewer = SEAT_NONE;
    if (!input_seat(options, "seen_by", position->seat_count, &viewer, problem)) {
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

bool hints_for_match(const struct match *match, int64_t player_id, const json_t *options,
                     const char *type, struct hints *hints, struct problem *problem)
{
    if (!match_has_started(match)) {
        return problem_set(problem, PROBLEM_NOT_LIVE, "A lobby has no position until it starts.");
    }
    int64_t ply = match->game.ply;
    if (input_field(options, "ply") != NULL &&
        !input_within(options, "ply", 0, match->game.ply, &ply, problem)) {
        return false;
    }
    bool latest = ply == match->game.ply;
    struct position position = latest ? match->game.position : match_position_at(match, (int)ply);
    json_t *head = json_pack("{s:s*, s:o, s:i}", "type", type, "id",
                             id_json(ID_MATCH, match->roster.id), "seq", match->seq);
    bool found = choose_sight(match, player_id, options, &position, problem) &&
                 view_hints(head, position, (int)ply, latest ? match_result(match) : NULL, options,
                            hints, problem);
    json_decref(head);
    if (found && !latest) {
        hints->surcharge += hints_replay_surcharge((int)ply);
    }
    return found;
}
