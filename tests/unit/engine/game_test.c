#include "tests/unit/engine/script.h"

#include <string.h>

#include "engine/diagram.h"
#include "engine/perft.h"

#define RACE "e2 e8 e3 e7 e4 e6 e5 e4 e6 e3 e7 e2 e8"
#define SHUFFLE "e2 e8 e1 e9 "

static void place(struct game *game, int seat, const char *square)
{
    game->position.seats[seat].square = script_move(square).at;
    game->position.seats[seat].walls_left = 0;
}

static void build(struct game *game, const char *wall)
{
    walls_add(&game->position.walls, script_move(wall).at);
}

static void assert_legal(const struct game *game, const char *expected)
{
    struct move moves[MOVES_MAX];
    script_assert_moves(moves, game_legal_moves(game, moves), expected);
}

static void each_refusal_has_its_code(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {RACE " e1", "e9", "not_playing"},
        {"e3h", "xe3h", "wrong_mode"},
        {"e3h e8", "e3h>c5v", "wrong_mode"},
        {"", "-", "unreachable"},
        {"", "e1", "unreachable"},
        {"", "e3", "unreachable"},
        {"", "d2", "unreachable"},
        {"e1h e8", "e2", "unreachable"},
        {"a1h a2h a3h a4h a5h a6h a7h a8h c1h c2h c3h c4h c5h c6h c7h c8h g1h g2h g3h g4h", "a1h",
         "no_walls_left"},
        {"e3h", "e3h", "wall_overlaps"},
        {"e3v", "e4v", "wall_overlaps"},
        {"e3h f3v", "f3h", "wall_overlaps"},
        {"e3h", "e3v", "wall_crosses"},
        {"d1v f1v", "e2h", "wall_seals"},
        {"d8v f8v", "e7h", "wall_seals"},
        {"e2 e8 e3 e9 d3v f3v e2h", "e4h", "wall_seals"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct game game = script_duel(cases[i][0]);
        enum move_refusal refusal = game_check(&game, script_move(cases[i][1]));
        assert_string_equal(move_refusal_code(refusal), cases[i][2]);
        assert_non_null(strchr(move_refusal_detail(refusal), '.'));
        game_free(&game);
    }
}

static void a_damaged_move_is_refused(void **state)
{
    (void)state;
    struct game game = script_duel("");
    assert_int_equal(game_check(&game, (struct move){MOVE_KIND_PAWN, BOARD_SQUARES, 0}), MOVE_BAD);
    assert_int_equal(game_check(&game, (struct move){MOVE_KIND_WALL, BOARD_WALLS, 0}), MOVE_BAD);
    assert_int_equal(game_check(&game, (struct move){UINT8_MAX, 0, 0}), MOVE_BAD);
}

static void reaching_the_goal_ends_the_game(void **state)
{
    (void)state;
    struct game game = script_duel(RACE);
    assert_int_equal(game_peek(&game, script_move("e1")).turn, SEAT_NONE);
    assert_int_equal(game_turn(&game), 1);
    script_play(&game, "e1");
    assert_int_equal(game.result.end, GAME_GOAL);
    assert_int_equal(game.result.winners, 1U << 1);
    assert_legal(&game, "");
    assert_false(game_must_skip(&game));
    assert_int_equal(perft_count(&game.position, 1), 0);
    game_free(&game);
    game_free(&game);
}

static void the_start_counts_towards_repetition(void **state)
{
    (void)state;
    struct game game = script_duel(SHUFFLE "e2 e8 e1");
    assert_int_equal(game.result.end, GAME_PLAYING);
    script_play(&game, "e9");
    assert_int_equal(game.result.end, GAME_REPETITION);
    assert_int_equal(game.result.winners, 0);
    assert_legal(&game, "");
    assert_int_equal(perft_count(&game.position, 1), 131);
    game_free(&game);
}

static void a_wall_starts_the_count_again(void **state)
{
    (void)state;
    struct game game = script_duel(SHUFFLE "a1h a3h " SHUFFLE "e2 e8 e1");
    assert_int_equal(game.result.end, GAME_PLAYING);
    script_play(&game, "e9");
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

/* Each pawn circles on its own two ranks, in laps of 16 and 14, so positions recur only every
 * 224 moves. A wall now and then makes them new. */
static struct game game_before_the_cap(void)
{
    static const char laps[2][49] = {"f1 g1 h1 h2 g2 f2 e2 d2 c2 b2 a2 a1 b1 c1 d1 e1",
                                     "f9 g9 g8 f8 e8 d8 c8 b8 a8 a9 b9 c9 d9 e9"};
    static const size_t lengths[2] = {16, 14};
    struct game game = script_duel("");
    size_t steps[2] = {0, 0};
    while (game.ply < GAME_PLIES_MAX - 1) {
        int seat = game.ply & 1;
        struct move move = move_wall(board_wall(VERTICAL, 4 * CENTRES_SIZE + game.ply / 400));
        if (game.ply % 400 != 0) {
            assert_true(move_parse(&laps[seat][steps[seat]++ % lengths[seat] * 3], 2, &move));
        }
        game_play(&game, move);
    }
    return game;
}

static void move_1000_draws_unless_it_wins(void **state)
{
    (void)state;
    struct game game = game_before_the_cap();
    place(&game, 1, "i2");
    assert_int_equal(game_peek(&game, script_move("i1")).result.end, GAME_GOAL);
    script_play(&game, "i3");
    assert_int_equal(game.ply, 1000);
    assert_int_equal(game.result.end, GAME_MOVE_CAP);
    game_free(&game);
}

static void a_jump_passes_one_pawn_and_never_two(void **state)
{
    (void)state;
    struct game game = script_four_pawns();
    place(&game, 0, "e4");
    place(&game, 1, "e5");
    assert_legal(&game, "d4 e3 e6 f4");
    place(&game, 2, "e6");
    assert_legal(&game, "d4 d5 e3 f4 f5");
    place(&game, 3, "d5");
    assert_legal(&game, "d4 e3 f4 f5");
    build(&game, "e5v");
    assert_legal(&game, "d4 e3 f4");
}

static void a_seat_that_cannot_move_skips(void **state)
{
    (void)state;
    struct game game = script_four_pawns();
    place(&game, 0, "a1");
    place(&game, 1, "a2");
    place(&game, 2, "a3");
    build(&game, "a1v");
    assert_true(game_must_skip(&game));
    assert_legal(&game, "-");
    assert_int_equal(perft_count(&game.position, 1), 1);

    game.position.seats[0].walls_left = 1;
    assert_false(game_must_skip(&game));
    game.position.seats[0].walls_left = 0;
    script_play(&game, "-");
    assert_int_equal(game.ply, 1);
    assert_int_equal(game_turn(&game), 1);
    game_free(&game);
}

/* Classic play always leaves someone a move, so this board is built by force. */
static void the_game_is_drawn_when_nobody_can_move(void **state)
{
    (void)state;
    struct game game = script_duel("");
    place(&game, 0, "a4");
    place(&game, 1, "a5");
    build(&game, "a3h");
    build(&game, "a5h");
    build(&game, "a4v");
    script_play(&game, "-");
    assert_int_equal(game.result.end, GAME_NO_MOVES);
    game_free(&game);
}

static void a_position_describes_itself(void **state)
{
    (void)state;
    struct game game = script_duel("e2 h8v e2h a1v");
    struct move moves[WALLS_MAX];
    script_assert_moves(moves, position_walls(&game.position, moves), "a1v e2h h8v");
    script_assert_moves(moves, position_goals(&game.position, 1, moves),
                        "a1 b1 c1 d1 e1 f1 g1 h1 i1");
    assert_true(move_equal(position_pawn(&game.position, 0), script_move("e2")));
    assert_int_equal(position_walls_left(&game.position, 1), 8);
    assert_int_equal(position_distance(&game.position, 0), 8);

    char text[DIAGRAM_SIZE];
    diagram_draw(&game.position, text);
    assert_string_equal(text, "9  .   .   .   .   1   .   .   . | .\n"
                              "                                 |\n"
                              "8  .   .   .   .   .   .   .   . | .\n\n"
                              "7  .   .   .   .   .   .   .   .   .\n\n"
                              "6  .   .   .   .   .   .   .   .   .\n\n"
                              "5  .   .   .   .   .   .   .   .   .\n\n"
                              "4  .   .   .   .   .   .   .   .   .\n\n"
                              "3  .   .   .   .   .   .   .   .   .\n"
                              "                  -------\n"
                              "2  . | .   .   .   0   .   .   .   .\n"
                              "     |\n"
                              "1  . | .   .   .   .   .   .   .   .\n"
                              "   a   b   c   d   e   f   g   h   i\n");
    game_free(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_has_its_code),
        cmocka_unit_test(a_damaged_move_is_refused),
        cmocka_unit_test(reaching_the_goal_ends_the_game),
        cmocka_unit_test(the_start_counts_towards_repetition),
        cmocka_unit_test(a_wall_starts_the_count_again),
        cmocka_unit_test(move_1000_draws_unless_it_wins),
        cmocka_unit_test(a_jump_passes_one_pawn_and_never_two),
        cmocka_unit_test(a_seat_that_cannot_move_skips),
        cmocka_unit_test(the_game_is_drawn_when_nobody_can_move),
        cmocka_unit_test(a_position_describes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
