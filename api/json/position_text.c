#include "api/json/position_text.h"

#include <stdlib.h>

#include "engine/base/append.h"
#include "engine/base/memory.h"
#include "engine/hint.h"

enum {
    QUOTED_MOVE_SIZE = MOVE_TEXT_SIZE + 2, /* with its comma */
    STEPS_SIZE = sizeof "-999,",
    /* All of a position but its legal moves. */
    BOARD_SIZE_MAX = 256 + (2 * WALLS_MAX + SEATS_MAX * (GOALS_MAX + 4)) * QUOTED_MOVE_SIZE,
    POSITION_SIZE = BOARD_SIZE_MAX + MOVES_MAX * QUOTED_MOVE_SIZE,
    PATHS_SIZE = SEATS_MAX * (HINT_PATH_MAX + 1) * QUOTED_MOVE_SIZE,
    EFFECTS_SIZE = MOVES_MAX * (QUOTED_MOVE_SIZE + 3 + SEATS_MAX * STEPS_SIZE),
    HINTS_SIZE = POSITION_SIZE + PATHS_SIZE + EFFECTS_SIZE,
};

/* Each item is written with a comma after it, and the last one gives way to the `bracket`. */
static char *close_list(char *at, char bracket)
{
    at -= at[-1] == ',';
    *at++ = bracket;
    *at++ = ',';
    return at;
}

static char *append_move(char *at, struct move move)
{
    *at++ = '"';
    at += move_format(move, at);
    return append_text(at, "\",");
}

static char *append_moves(char *at, const struct move *moves, int count)
{
    *at++ = '[';
    for (int i = 0; i < count; i++) {
        at = append_move(at, moves[i]);
    }
    return close_list(at, ']');
}

static char *append_integer(char *at, int number)
{
    if (number >= 0 && number <= 9) {
        *at++ = (char)('0' + number);
    } else {
        at = append_number(at, number < 0 ? "-" : "", (uint64_t)abs(number));
    }
    return append_text(at, ",");
}

static char *append_walls(char *at, struct walls walls)
{
    struct move moves[WALLS_MAX];
    return append_moves(at, moves, position_walls(&(struct position){.walls = walls}, moves));
}

static char *append_pawn(char *at, const struct position *position, int seat)
{
    return position_is_in(position, seat) ? append_move(at, position_pawn(position, seat))
                                          : append_text(at, "null,");
}

static char *append_walls_left(char *at, const struct position *position, int seat)
{
    return append_integer(at, position_walls_left(position, seat));
}

static char *append_goals(char *at, const struct position *position, int seat)
{
    struct move goals[GOALS_MAX];
    return append_moves(at, goals, position_goals(position, seat, goals));
}

static char *append_flag(char *at, const struct position *position, int seat)
{
    return append_text(at, position->seats[seat].has_flag ? "true," : "false,");
}

static char *append_specials_left(char *at, const struct position *position, int seat)
{
    return append_integer(at, position->seats[seat].specials_left);
}

static char *append_own_walls(char *at, const struct position *position, int seat)
{
    return append_walls(at, position->marked[seat]);
}

static char *append_position(char *at, const struct position *position, const struct move *legal,
                             int count)
{
    enum {
        EVERY_MODE = -1
    };
    static const struct {
        const char *opening;
        int mode;
        char *(*append)(char *at, const struct position *position, int seat);
    } BY_SEAT[] = {
        {"\"pawns\":[", EVERY_MODE, append_pawn},
        {"\"walls_left\":[", EVERY_MODE, append_walls_left},
        {"\"goals\":[", EVERY_MODE, append_goals},
        {"\"flags\":[", MODE_FLAG, append_flag},
        {"\"smashes_left\":[", MODE_HAMMER, append_specials_left},
        {"\"shifts_left\":[", MODE_SHIFTING, append_specials_left},
        {"\"own_walls\":[", MODE_SHIFTING, append_own_walls},
    };
    at = append_walls(append_text(at, "{\"walls\":"), position->walls);
    at = append_moves(append_text(at, "\"legal_moves\":"), legal, count);
    for (size_t i = 0; i < sizeof BY_SEAT / sizeof BY_SEAT[0]; i++) {
        if (BY_SEAT[i].mode != EVERY_MODE && BY_SEAT[i].mode != position->mode) {
            continue;
        }
        at = append_text(at, BY_SEAT[i].opening);
        for (int seat = 0; seat < position->seat_count; seat++) {
            at = BY_SEAT[i].append(at, position, seat);
        }
        at = close_list(at, ']');
    }
    return close_list(at, '}');
}

static char *append_paths(char *at, const struct position *position)
{
    *at++ = '[';
    for (int seat = 0; seat < position->seat_count; seat++) {
        struct move path[HINT_PATH_MAX];
        at = position_is_in(position, seat)
                 ? append_moves(at, path, hint_path(position, seat, path))
                 : append_text(at, "null,");
    }
    return close_list(at, ']');
}

static char *append_effects(char *at, const struct hint_effect *effects, int count, int seats)
{
    *at++ = '{';
    for (int i = 0; i < count; i++) {
        at = append_text(append_move(at, effects[i].move) - 1, ":[");
        for (int seat = 0; seat < seats; seat++) {
            at = append_integer(at, effects[i].steps[seat]);
        }
        at = close_list(at, ']');
    }
    return close_list(at, '}');
}

char *position_text(const struct position *position, bool over)
{
    struct move legal[MOVES_MAX];
    char text[POSITION_SIZE];
    append_position(text, position, legal, over ? 0 : position_legal_moves(position, legal))[-1] =
        '\0';
    return memory_copy_text(text);
}

char *position_text_add_hints(const char *object, const struct position *position, bool over,
                              int *effect_count)
{
    struct move legal[MOVES_MAX];
    struct hint_effect effects[MOVES_MAX];
    int count = over ? 0 : position_legal_moves(position, legal);
    *effect_count = hint_effects(position, legal, count, effects);

    char hints[HINTS_SIZE];
    char *at = append_position(append_text(hints, ",\"position\":"), position, legal, count);
    at = append_paths(append_text(at, "\"paths\":"), position);
    at = append_effects(append_text(at, "\"effects\":"), effects, *effect_count,
                        position->seat_count);
    at[-1] = '}';

    size_t hints_bytes = (size_t)(at - hints);
    char *text = memory_allocate(strlen(object) + hints_bytes);
    *(char *)mempcpy(append_text(text, object) - 1, hints, hints_bytes) = '\0';
    return text;
}
