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

struct game script_game(enum mode mode, enum format format, const char *moves)
{
    struct game game;
    game_init(&game, mode, format);
    script_play(&game, moves);
    return game;
}

struct game script_duel(const char *moves)
{
    return script_game(MODE_CLASSIC, FORMAT_DUEL, moves);
}

void script_place(struct game *game, int seat, const char *square)
{
    game->position.seats[seat].square = script_move(square).at;
    game->position.seats[seat].walls_left = 0;
}

void script_build(struct game *game, const char *wall)
{
    walls_add(&game->position.walls, script_move(wall).at);
}

void script_assert_verdict(const struct game *game, const char *move, const char *code)
{
    assert_string_equal(move_refusal_code(game_check(game, script_move(move))), code);
}

void script_assert_legal(const struct game *game, const char *expected)
{
    struct move moves[MOVES_MAX];
    script_assert_moves(moves, game_legal_moves(game, moves), expected);
}

void script_assert_walls(const struct position *position, const char *expected)
{
    struct move walls[WALLS_MAX];
    script_assert_moves(walls, position_walls(position, walls), expected);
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
