#include "engine/diagram.h"

#include <assert.h>
#include <string.h>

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
