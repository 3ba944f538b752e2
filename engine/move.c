#include "engine/move.h"

#include <assert.h>
#include <string.h>

enum {
    SQUARE_LENGTH = 2,
    WALL_LENGTH = 3,
    SMASH_LENGTH = 4,
    SHIFT_LENGTH = 7,
    NOWHERE = -1
};

struct move move_skip(void)
{
    return (struct move){.kind = MOVE_KIND_SKIP};
}

struct move move_smash(int wall)
{
    return (struct move){.kind = MOVE_KIND_SMASH, .at = move_wall(wall).at};
}

struct move move_shift(int from, int to)
{
    return (struct move){.kind = MOVE_KIND_SHIFT, .at = move_wall(from).at, .to = move_wall(to).at};
}

int move_compare(const void *a, const void *b)
{
    char first[MOVE_TEXT_SIZE];
    char second[MOVE_TEXT_SIZE];
    move_format(*(const struct move *)a, first);
    move_format(*(const struct move *)b, second);
    return memcmp(first, second, MOVE_TEXT_SIZE);
}

bool move_equal(struct move a, struct move b)
{
    return a.kind == b.kind && a.at == b.at && a.to == b.to;
}

/* Not tolower, which follows the locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Reads a file and a rank as a place on a grid of `size` by `size`. */
static int parse_place(const char *text, int size)
{
    int file = lower(text[0]) - 'a';
    int rank = text[1] - '1';
    bool inside = file >= 0 && file < size && rank >= 0 && rank < size;
    return inside ? rank * size + file : NOWHERE;
}

/* `h` is both a file and a wall's letter. The digit's place tells h3h from hh3. */
static int parse_wall(const char *text)
{
    bool letter_last = text[1] >= '0' && text[1] <= '9';
    int letter = lower(text[letter_last ? 2 : 0]);
    int centre = parse_place(letter_last ? text : text + 1, CENTRES_SIZE);
    if (centre == NOWHERE || (letter != 'h' && letter != 'v')) {
        return NOWHERE;
    }
    return board_wall(letter == 'h' ? HORIZONTAL : VERTICAL, centre);
}

static bool make(enum move_kind kind, int at, int to, struct move *move)
{
    if (at == NOWHERE || to == NOWHERE) {
        return false;
    }
    *move = (struct move){.kind = (uint8_t)kind, .at = (uint8_t)at, .to = (uint8_t)to};
    return true;
}

bool move_parse(const char *text, size_t length, struct move *move)
{
    switch (length) {
    case 1:
        return text[0] == '-' && make(MOVE_KIND_SKIP, 0, 0, move);
    case SQUARE_LENGTH:
        return make(MOVE_KIND_PAWN, parse_place(text, BOARD_SIZE), 0, move);
    case WALL_LENGTH:
        return make(MOVE_KIND_WALL, parse_wall(text), 0, move);
    case SMASH_LENGTH:
        return lower(text[0]) == 'x' && make(MOVE_KIND_SMASH, parse_wall(text + 1), 0, move);
    case SHIFT_LENGTH:
        return text[WALL_LENGTH] == '>' &&
               make(MOVE_KIND_SHIFT, parse_wall(text), parse_wall(text + WALL_LENGTH + 1), move);
    default:
        return false;
    }
}

static char *format_place(char *text, int place, int size)
{
    *text++ = (char)('a' + place % size);
    *text++ = (char)('1' + place / size);
    return text;
}

static char *format_wall(char *text, int wall)
{
    text = format_place(text, board_wall_centre(wall), CENTRES_SIZE);
    *text++ = board_wall_orientation(wall) == HORIZONTAL ? 'h' : 'v';
    return text;
}

int move_format(struct move move, char text[MOVE_TEXT_SIZE])
{
    memset(text, 0, MOVE_TEXT_SIZE);
    char *end = text;
    switch ((enum move_kind)move.kind) {
    case MOVE_KIND_SKIP:
        *end++ = '-';
        break;
    case MOVE_KIND_PAWN:
        end = format_place(end, move.at, BOARD_SIZE);
        break;
    case MOVE_KIND_WALL:
        end = format_wall(end, move.at);
        break;
    case MOVE_KIND_SMASH:
        *end++ = 'x';
        end = format_wall(end, move.at);
        break;
    case MOVE_KIND_SHIFT:
        end = format_wall(end, move.at);
        *end++ = '>';
        end = format_wall(end, move.to);
        break;
    }
    return (int)(end - text);
}

static const struct refusal_text {
    const char *code;
    const char *detail;
} refusals[] = {
    [MOVE_LEGAL] = {"legal", "That move is legal."},
    [MOVE_NOT_PLAYING] = {"not_playing", "The game is not in play."},
    [MOVE_BAD] = {"bad_move", "Write a pawn move as its square, from a1 to i9, and a wall as a "
                              "square from a1 to h8 followed by h or v, as in e3h."},
    [MOVE_WRONG_MODE] = {"wrong_mode",
                         "Only hammer lets you smash a wall, and only shifting move one."},
    [MOVE_CANNOT_PASS] = {"unreachable", "You cannot pass while you have a legal move."},
    [MOVE_UNREACHABLE] = {"unreachable", "Your pawn cannot reach that square in one step or jump."},
    [MOVE_NO_WALLS_LEFT] = {"no_walls_left", "You have no walls left, so move your pawn."},
    [MOVE_NO_SMASHES_LEFT] = {"no_smashes_left", "You have used your hammer."},
    [MOVE_NO_SHIFTS_LEFT] = {"no_shifts_left", "You have made your three shifts."},
    [MOVE_NO_SUCH_WALL] = {"no_such_wall", "No wall stands there."},
    [MOVE_NOT_YOUR_WALL] = {"not_your_wall", "You can shift only a wall that you placed."},
    [MOVE_SAME_PLACE] = {"same_place", "A shift must move or turn the wall."},
    [MOVE_WALL_OVERLAPS] = {"wall_overlaps", "That wall would lie on part of another wall."},
    [MOVE_WALL_CROSSES] = {"wall_crosses", "That wall would cross another wall at its centre."},
    [MOVE_WALL_SEALS] = {"wall_seals", "That wall would leave a pawn with no route to its goal."},
    [MOVE_WALL_BLOCKED] = {"wall_blocked",
                           "Something in the fog forbids that wall. It is still your turn."},
};

static const struct refusal_text *text_of(enum move_refusal refusal)
{
    assert((size_t)refusal < sizeof refusals / sizeof *refusals);
    return &refusals[refusal];
}

const char *move_refusal_code(enum move_refusal refusal)
{
    return text_of(refusal)->code;
}

const char *move_refusal_detail(enum move_refusal refusal)
{
    return text_of(refusal)->detail;
}
