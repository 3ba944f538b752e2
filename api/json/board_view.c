#include "api/json/board_view.h"

#include "engine/visibility.h"
#include "lobby/match/move_history.h"

json_t *view_move(struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    return json_string_nocheck(text);
}

json_t *view_moves(const struct move *moves, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, view_move(moves[i]));
    }
    return list;
}

json_t *view_walls(struct walls walls)
{
    struct move moves[WALLS_MAX];
    return view_moves(moves, position_walls(&(struct position){.walls = walls}, moves));
}

static json_t *view_pawn(const struct position *position, int seat)
{
    return position_is_in(position, seat) ? view_move(position_pawn(position, seat)) : json_null();
}

static json_t *view_walls_left(const struct position *position, int seat)
{
    return json_integer(position_walls_left(position, seat));
}

static json_t *view_goals(const struct position *position, int seat)
{
    struct move goals[GOALS_MAX];
    return view_moves(goals, position_goals(position, seat, goals));
}

static json_t *view_flag(const struct position *position, int seat)
{
    return json_boolean(position->seats[seat].has_flag);
}

static json_t *view_specials_left(const struct position *position, int seat)
{
    return json_integer(position->seats[seat].specials_left);
}

static json_t *view_own_walls(const struct position *position, int seat)
{
    return view_walls(position->marked[seat]);
}

json_t *view_position(const struct position *position, bool over)
{
    enum {
        EVERY_MODE = -1
    };
    static const struct {
        const char *key;
        int mode;
        json_t *(*view)(const struct position *position, int seat);
    } BY_SEAT[] = {
        {"pawns", EVERY_MODE, view_pawn},
        {"walls_left", EVERY_MODE, view_walls_left},
        {"goals", EVERY_MODE, view_goals},
        {"flags", MODE_FLAG, view_flag},
        {"smashes_left", MODE_HAMMER, view_specials_left},
        {"shifts_left", MODE_SHIFTING, view_specials_left},
        {"own_walls", MODE_SHIFTING, view_own_walls},
    };
    struct move legal[MOVES_MAX];
    json_t *view = json_pack("{s:o, s:o}", "walls", view_walls(position->walls), "legal_moves",
                             view_moves(legal, over ? 0 : position_legal_moves(position, legal)));
    for (size_t i = 0; i < sizeof BY_SEAT / sizeof BY_SEAT[0]; i++) {
        if (BY_SEAT[i].mode != EVERY_MODE && BY_SEAT[i].mode != position->mode) {
            continue;
        }
        json_t *list = json_array();
        for (int seat = 0; seat < position->seat_count; seat++) {
            json_array_append_new(list, BY_SEAT[i].view(position, seat));
        }
        json_object_set_new_nocheck(view, BY_SEAT[i].key, list);
    }
    return view;
}

struct position view_sight(const struct match *match, int seat)
{
    return match_result(match) != NULL ? match->game.position
                                       : visibility_of(&match->game.position, seat);
}

static json_t *view_move_or_unseen(struct move move, bool shown)
{
    return shown ? view_move(move) : json_string_nocheck("?");
}

json_t *view_line(const struct match *match, int seat)
{
    struct move_history line;
    move_history_read(&line, match, match->seq);
    json_t *list = json_array();
    for (int ply = 0; ply < line.count; ply++) {
        bool shown = match_result(match) != NULL ||
                     visibility_shows(&match->game.position, seat, line.moves[ply]);
        json_array_append_new(list, view_move_or_unseen(line.moves[ply], shown));
    }
    return list;
}

void view_add_move_in_fog(json_t *message, const struct match *match, const struct event *moved,
                          int seat)
{
    struct move move = moved->moved.move;
    struct game game = move_history_game(match, moved->seq - 1);
    struct walls known = visibility_of(&game.position, seat).walls;
    if (move.kind == MOVE_KIND_WALL && seat == moved->moved.seat) {
        walls_add(&known, move.at);
    }
    game_play(&game, move);
    struct walls seen = visibility_of(&game.position, seat).walls;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        seen.centres[way] &= ~known.centres[way];
    }
    json_object_set_new(message, "move",
                        view_move_or_unseen(move, visibility_shows(&game.position, seat, move)));
    json_object_set_new(message, "seen", view_walls(seen));
    game_free(&game);
}
