#include "tests/unit/engine/script.h"

#include <string.h>

#include "engine/notation.h"

struct move script_move(const char *text)
{
    struct move move = move_skip();
    assert_true(move_parse(text, strlen(text), &move));
    return move;
}

void script_play(struct game *game, const char *moves)
{
    assert_string_equal(move_refusal_code(notation_play(game, moves, strlen(moves))), "legal");
}

struct game script_duel(const char *moves)
{
    struct game game;
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    script_play(&game, moves);
    return game;
}

struct game script_four_pawns(void)
{
    static const char *const starts[SEATS_MAX] = {"e1", "a5", "e9", "i5"};
    struct game game = script_duel("");
    game.position.seat_count = SEATS_MAX;
    game.position.still_in = (1U << SEATS_MAX) - 1;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        game.position.seats[seat] = (struct position_seat){
            .square = script_move(starts[seat]).at,
            .walls_left = WALLS_MAX / SEATS_MAX,
            .goal = (uint8_t)(NORTH + seat),
        };
    }
    return game;
}

void script_assert_moves(const struct move *moves, int count, const char *expected)
{
    char text[MOVES_MAX * MOVE_TEXT_SIZE] = "";
    char *end = text;
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            *end++ = ' ';
        }
        move_format(moves[i], end);
        end += strlen(end);
    }
    assert_string_equal(text, expected);
}
