#include "engine/notation.h"

#include <assert.h>
#include <string.h>

static const char *const separators[] = {
    " ",
    "\t",
    "\r",
    "\n",
    ",",
    ";",
    "\xef\xbb\xbf", /* byte order mark */
    "\xc2\xa0",     /* no-break space */
    "\xa0",         /* no-break space in Latin-1 */
    "\xe2\x80\xaf", /* narrow no-break space */
    "\xe2\x80\x89", /* thin space */
    "\xe2\x80\x8b", /* zero-width space */
    "\xe3\x80\x80", /* ideographic space */
    NULL,
};

static const char *const number_marks[] = {".", ")", "\xe2\x80\xa6" /* ellipsis */, NULL};

static const char *const results[] = {
    "1-0",     "0-1",           "1\u20130",           "0\u20131", "1:0", "0:1",
    "1/2-1/2", "\u00bd-\u00bd", "\u00bd\u2013\u00bd", "0.5-0.5",  "*",   NULL,
};

static void advance(struct notation_text *text, size_t length)
{
    text->bytes += length;
    text->length -= length;
}

/* The length of whichever of `choices` starts `text`, or 0. */
static size_t match(struct notation_text text, const char *const *choices)
{
    for (; *choices != NULL && text.length > 0; choices++) {
        size_t length = **choices == *text.bytes ? strlen(*choices) : 0;
        if (length > 0 && length <= text.length && memcmp(text.bytes, *choices, length) == 0) {
            return length;
        }
    }
    return 0;
}

static bool skip_all(struct notation_text *text, const char *const *choices)
{
    size_t before = text->length;
    for (size_t length = match(*text, choices); length > 0; length = match(*text, choices)) {
        advance(text, length);
    }
    return text->length < before;
}

/* Digits with no mark after them stay, to be refused: they may be what is left of a move. */
static bool skip_move_number(struct notation_text *text)
{
    struct notation_text rest = *text;
    while (rest.length > 0 && rest.bytes[0] >= '0' && rest.bytes[0] <= '9') {
        advance(&rest, 1);
    }
    if (rest.length == text->length || !skip_all(&rest, number_marks)) {
        return false;
    }
    *text = rest;
    return true;
}

/* Only at the very end. Anywhere else it may be where another game begins. */
static bool skip_result(struct notation_text *text)
{
    struct notation_text rest = *text;
    advance(&rest, match(rest, results));
    skip_all(&rest, separators);
    *text = rest.length == 0 ? rest : *text;
    return rest.length == 0;
}

bool notation_next(struct notation_text *text, struct notation_text *word)
{
    do {
        skip_all(text, separators);
    } while (!skip_result(text) && skip_move_number(text));

    *word = (struct notation_text){.bytes = text->bytes};
    while (text->length > 0 && match(*text, separators) == 0) {
        advance(text, 1);
        word->length++;
    }
    return word->length > 0;
}

enum move_refusal notation_play_word(struct game *game, struct notation_text word)
{
    if (game_turn(game) == SEAT_NONE) {
        return MOVE_NOT_PLAYING;
    }
    struct move move;
    if (!move_parse(word.bytes, word.length, &move)) {
        return MOVE_BAD;
    }
    enum move_refusal refusal = game_check(game, move);
    if (refusal == MOVE_LEGAL) {
        game_play(game, move);
    }
    return refusal;
}

enum move_refusal notation_play(struct game *game, const char *text, size_t length)
{
    struct notation_text rest = {text, length};
    struct notation_text word;
    while (notation_next(&rest, &word)) {
        enum move_refusal refusal = notation_play_word(game, word);
        if (refusal != MOVE_LEGAL) {
            return refusal;
        }
    }
    return MOVE_LEGAL;
}

enum {
    MARGIN = 3,
    SQUARE_WIDTH = 4,
    COLUMNS = MARGIN + SQUARE_WIDTH * (BOARD_SIZE - 1) + 2,
    ROWS = 2 * BOARD_SIZE,
};

static_assert(ROWS * (COLUMNS + 1) < DIAGRAM_SIZE, "a full canvas fits the caller's buffer");

struct canvas {
    char cells[ROWS][COLUMNS];
};

static int row_of(int rank)
{
    return 2 * (BOARD_SIZE - 1 - rank);
}

static int column_of(int file)
{
    return MARGIN + SQUARE_WIDTH * file;
}

static void draw_square(struct canvas *canvas, int square, char mark)
{
    canvas->cells[row_of(square / BOARD_SIZE)][column_of(square % BOARD_SIZE)] = mark;
}

static void draw_grid(struct canvas *canvas)
{
    memset(canvas->cells, ' ', sizeof canvas->cells);
    for (int i = 0; i < BOARD_SIZE; i++) {
        canvas->cells[row_of(i)][0] = (char)('1' + i);
        canvas->cells[ROWS - 1][column_of(i)] = (char)('a' + i);
    }
    for (int square = 0; square < BOARD_SQUARES; square++) {
        draw_square(canvas, square, '.');
    }
}

static void draw_wall(struct canvas *canvas, int wall)
{
    int row = row_of(board_wall_centre(wall) / CENTRES_SIZE) - 1;
    int column = column_of(board_wall_centre(wall) % CENTRES_SIZE) + SQUARE_WIDTH / 2;
    if (board_wall_orientation(wall) == HORIZONTAL) {
        memset(&canvas->cells[row][column - (SQUARE_WIDTH - 1)], '-', 2 * SQUARE_WIDTH - 1);
        return;
    }
    for (int offset = -1; offset <= 1; offset++) {
        canvas->cells[row + offset][column] = '|';
    }
}

static void write_rows(const struct canvas *canvas, char *text)
{
    for (int row = 0; row < ROWS; row++) {
        size_t length = COLUMNS;
        while (length > 0 && canvas->cells[row][length - 1] == ' ') {
            length--;
        }
        memcpy(text, canvas->cells[row], length);
        text += length;
        *text++ = '\n';
    }
    *text = '\0';
}

void diagram_draw(const struct position *position, char text[DIAGRAM_SIZE])
{
    struct canvas canvas;
    draw_grid(&canvas);
    for (int wall = 0; wall < BOARD_WALLS; wall++) {
        if (walls_have(position->walls, wall)) {
            draw_wall(&canvas, wall);
        }
    }
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (position_is_in(position, seat)) {
            draw_square(&canvas, position->seats[seat].square, (char)('0' + seat));
        }
    }
    write_rows(&canvas, text);
}
