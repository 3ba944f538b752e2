#include "tests/unit/engine/script.h"

#include <string.h>

#include "engine/game.h"
#include "engine/notation.h"

#define RACE "e2 e8 e3 e7 e4 e6 e5 e4 e6 e3 e7 e2 e8"
#define SHUFFLE "e2 e8 e1 e9 "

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
    script_assert_legal(&game, "");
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
    script_assert_legal(&game, "");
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
    script_place(&game, 1, "i2");
    assert_int_equal(game_peek(&game, script_move("i1")).result.end, GAME_GOAL);
    script_play(&game, "i3");
    assert_int_equal(game.ply, 1000);
    assert_int_equal(game.result.end, GAME_MOVE_CAP);
    game_free(&game);
}

/* Classic play always leaves someone a move, so this board is built by force. */
static void the_game_is_drawn_when_nobody_can_move(void **state)
{
    (void)state;
    struct game game = script_duel("");
    script_place(&game, 0, "a4");
    script_place(&game, 1, "a5");
    script_build(&game, "a3h");
    script_build(&game, "a5h");
    script_build(&game, "a4v");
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

static void a_duel_starts_on_e1_and_e9_with_ten_walls_each(void **state)
{
    (void)state;
    struct game game = script_duel("");
    assert_int_equal(game_turn(&game), 0);
    for (int seat = 0; seat < 2; seat++) {
        assert_true(
            move_equal(position_pawn(&game.position, seat), script_move(seat == 0 ? "e1" : "e9")));
        assert_int_equal(position_walls_left(&game.position, seat), 10);
    }
    struct move goals[GOALS_MAX];
    script_assert_moves(goals, position_goals(&game.position, 0, goals),
                        "a9 b9 c9 d9 e9 f9 g9 h9 i9");
}

static void a_wall_shuts_two_edges_for_everyone(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"e3h", "e3", "d3 e2 f3"}, {"e3h", "f3", "e3 f2 g3"},    {"e3h", "e4", "d4 e5 f4"},
        {"e3h", "f4", "e4 f5 g4"}, {"e3h", "d3", "c3 d2 d4 e3"}, {"e3h", "g3", "f3 g2 g4 h3"},
        {"e3v", "e3", "d3 e2 e4"}, {"e3v", "e4", "d4 e3 e5"},    {"e3v", "f3", "f2 f4 g3"},
        {"e3v", "f4", "f3 f5 g4"}, {"e3v", "e2", "d2 e1 e3 f2"}, {"e3v", "e5", "d5 e4 e6 f5"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (int seat = 0; seat < 2; seat++) {
            struct game game = script_duel(cases[i][0]);
            game.position.turn = (uint8_t)seat;
            script_place(&game, 1 - seat, "a6");
            script_place(&game, seat, cases[i][1]);
            script_assert_legal(&game, cases[i][2]);
        }
    }
}

static void a_jump_goes_aside_only_if_it_cannot_go_straight(void **state)
{
    (void)state;
    struct game game = script_duel("");
    script_place(&game, 0, "e4");
    script_place(&game, 1, "e5");
    script_assert_legal(&game, "d4 e3 e6 f4");
    script_build(&game, "e5h");
    script_assert_legal(&game, "d4 d5 e3 f4 f5");
    script_build(&game, "d5v");
    script_assert_legal(&game, "d4 e3 f4 f5");
    script_build(&game, "e4h");
    script_assert_legal(&game, "d4 e3 f4");

    script_place(&game, 0, "b8");
    script_place(&game, 1, "b9");
    script_assert_legal(&game, "a8 a9 b7 c8 c9");
    assert_int_equal(game_peek(&game, script_move("a9")).result.winners, 0x1);
}

static void a_wall_may_run_between_the_ends_of_two(void **state)
{
    (void)state;
    struct game game = script_duel("c3h e3h");
    script_assert_verdict(&game, "d3v", "legal");
    script_assert_verdict(&game, "d3h", "wall_overlaps");
}

static void a_pawn_in_the_only_corridor_leaves_it_a_route(void **state)
{
    (void)state;
    struct game game = script_duel("d1v d3v");
    script_place(&game, 1, "e2");
    script_assert_verdict(&game, "e1v", "legal");
}

static void the_seat_to_move_is_part_of_a_position(void **state)
{
    (void)state;
    struct game game = script_duel(SHUFFLE);
    game.position.turn = 1;
    script_play(&game, "e8 e2 e9 e1");
    assert_int_equal(game.result.end, GAME_PLAYING);
    script_play(&game, "e8 e2 e9 e1");
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

static void perft_counts_on_through_a_draw(void **state)
{
    (void)state;
    struct game game = script_duel(SHUFFLE "e2 e8 e1");
    struct game fresh = script_duel("e2 e8 e1");
    assert_int_equal(game_peek(&game, script_move("e9")).result.end, GAME_REPETITION);
    assert_int_equal(perft_count(&game.position, 2), perft_count(&fresh.position, 2));
    game_free(&game);
    game_free(&fresh);
}

static void a_copy_has_a_past_of_its_own(void **state)
{
    (void)state;
    struct game game = script_duel(SHUFFLE "e2 e8");
    struct game copy;
    game_copy(&copy, &game);
    script_play(&game, "a1h");
    game_free(&game);
    script_play(&copy, "e1 e9");
    assert_int_equal(copy.result.end, GAME_REPETITION);
    game_free(&copy);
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
        cmocka_unit_test(the_game_is_drawn_when_nobody_can_move),
        cmocka_unit_test(a_position_describes_itself),
        cmocka_unit_test(a_duel_starts_on_e1_and_e9_with_ten_walls_each),
        cmocka_unit_test(a_wall_shuts_two_edges_for_everyone),
        cmocka_unit_test(a_jump_goes_aside_only_if_it_cannot_go_straight),
        cmocka_unit_test(a_wall_may_run_between_the_ends_of_two),
        cmocka_unit_test(a_pawn_in_the_only_corridor_leaves_it_a_route),
        cmocka_unit_test(the_seat_to_move_is_part_of_a_position),
        cmocka_unit_test(perft_counts_on_through_a_draw),
        cmocka_unit_test(a_copy_has_a_past_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
