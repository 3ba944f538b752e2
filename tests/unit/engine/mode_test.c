/* What each mode changes. Fog is in visibility_test.c. */
#include "tests/unit/engine/script.h"

#define SHUFFLE "e2 e8 e1 e9 "

static struct game duel(enum mode mode, const char *moves)
{
    return script_game(mode, FORMAT_DUEL, moves);
}

static void in_center_everyones_goal_is_e5(void **state)
{
    (void)state;
    for (enum format format = FORMAT_DUEL; format <= FORMAT_FOUR; format++) {
        struct game game = script_game(MODE_CENTER, format, "");
        for (int seat = 0; seat < format_seats(format); seat++) {
            struct move goals[GOALS_MAX];
            script_assert_moves(goals, position_goals(&game.position, seat, goals), "e5");
            assert_int_equal(position_distance(&game.position, seat), 4);
        }
        script_place(&game, 0, "c8");
        assert_int_equal(game_peek(&game, script_move("c9")).result.end, GAME_PLAYING);
        script_place(&game, 0, "d5");
        assert_int_equal(game_peek(&game, script_move("e5")).result.winners,
                         format == FORMAT_TEAMS ? 0x5 : 0x1);
    }
}

static void in_center_walls_must_leave_a_route_to_e5_alone(void **state)
{
    (void)state;
    struct game game = duel(MODE_CENTER, "d5v f5v e4h");
    script_assert_verdict(&game, "e6h", "wall_seals");

    /* Seat 0 may be parted from rank 9 once seat 1 is on its side. */
    for (enum mode mode = MODE_CLASSIC; mode <= MODE_CENTER; mode++) {
        game = duel(mode, "a7h c7h e7h g7h g6v d3v");
        script_place(&game, 1, "a6");
        script_assert_verdict(&game, "h5h", mode == MODE_CENTER ? "legal" : "wall_seals");
    }
}

static void the_far_edge_gives_the_flag_and_any_home_square_wins(void **state)
{
    (void)state;
    struct game game = duel(MODE_FLAG, "d1 e8");
    assert_int_equal(game.result.end, GAME_PLAYING);
    assert_int_equal(position_distance(&game.position, 0), 16);
    script_place(&game, 0, "a8");
    script_play(&game, "a9 e7");
    assert_int_equal(game.result.end, GAME_PLAYING);
    assert_true(game.position.seats[0].has_flag);
    assert_false(game.position.seats[1].has_flag);
    assert_int_equal(position_distance(&game.position, 0), 8);

    script_place(&game, 0, "i2");
    script_play(&game, "i1");
    assert_int_equal(game.result.winners, 0x1);
    game_free(&game);
}

static void a_flag_is_never_dropped(void **state)
{
    (void)state;
    struct game game = duel(MODE_FLAG, "");
    script_place(&game, 0, "d8");
    script_play(&game, "d9 c9 d8 d9 e9 f9");
    assert_int_equal(game.result.end, GAME_PLAYING);
    assert_true(game.position.seats[0].has_flag);
    game_free(&game);
}

/* One wall, h5h or h4h, is missing from a fence across the board. Both pawns are on rank 5. */
static struct game fenced(bool northern)
{
    struct game game =
        duel(MODE_FLAG, northern ? "a7h c7h e7h g7h g6v d3v" : "a2h c2h e2h g2h g3v d6v");
    game.position.seats[0].square = script_move("a5").at;
    script_place(&game, 1, "c5");
    return game;
}

static void give_flag(struct game *game, int seat)
{
    game->position.seats[seat].has_flag = true;
    game->position.seats[seat].goal = seat == 0 ? SOUTH : NORTH;
}

static void walls_must_leave_both_edges_before_the_pick_up(void **state)
{
    (void)state;
    struct game game = fenced(false);
    give_flag(&game, 1);
    script_assert_verdict(&game, "h4h", "wall_seals");
    game = fenced(true);
    game.position.still_in = 0x1;
    script_assert_verdict(&game, "h5h", "wall_seals");
}

static void walls_must_leave_only_home_after_the_pick_up(void **state)
{
    (void)state;
    for (int northern = 0; northern < 2; northern++) {
        struct game game = fenced(northern);
        give_flag(&game, 0);
        game.position.still_in = 0x1;
        script_assert_verdict(&game, northern ? "h5h" : "h4h", northern ? "legal" : "wall_seals");
    }
}

static void a_flag_is_part_of_a_position(void **state)
{
    (void)state;
    struct game game = duel(MODE_FLAG, "");
    script_place(&game, 0, "a8");
    script_play(&game, "a7 e8 a8 e9 a9 e8 a8 e9");
    assert_int_equal(game.result.end, GAME_PLAYING);
    script_play(&game, "a7 e8 a8 e9 a7 e8 a8");
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

static void the_hammer_removes_any_wall_once_per_player(void **state)
{
    (void)state;
    struct game game = duel(MODE_HAMMER, "a1h c3v e5h e8");
    script_assert_verdict(&game, "xa1h", "legal");
    script_assert_verdict(&game, "xa1v", "no_such_wall");
    script_assert_verdict(&game, "a1h>a3h", "wrong_mode");
    script_play(&game, "xc3v");
    assert_int_equal(game_turn(&game), 1);
    script_play(&game, "xa1h");
    script_assert_walls(&game.position, "e5h");
    script_assert_verdict(&game, "xe5h", "no_smashes_left");
    script_assert_verdict(&game, "a1h", "legal");
    game_free(&game);
}

static void the_hammer_needs_no_stock_and_gives_none_back(void **state)
{
    (void)state;
    struct game game = duel(MODE_HAMMER, "a1h c3v");
    script_place(&game, 0, "e1");
    script_assert_legal(&game, "d1 e2 f1 xa1h xc3v");
    script_play(&game, "xc3v xa1h");
    assert_int_equal(position_walls_left(&game.position, 0), 0);
    assert_int_equal(position_walls_left(&game.position, 1), 9);
}

static void a_spent_smash_or_shift_is_part_of_a_position(void **state)
{
    (void)state;
    struct game games[] = {
        duel(MODE_HAMMER, SHUFFLE "a1h xa1h"),
        duel(MODE_SHIFTING, "a1h a8h " SHUFFLE "a1h>a3h a8h>a6h a3h>a1h a6h>a8h"),
    };
    for (int i = 0; i < 2; i++) {
        assert_int_equal(games[i].result.end, GAME_PLAYING);
        script_play(&games[i], SHUFFLE SHUFFLE);
        assert_int_equal(games[i].result.end, GAME_REPETITION);
        game_free(&games[i]);
    }
}

static void a_player_shifts_three_times_and_keeps_their_stock(void **state)
{
    (void)state;
    struct game game = duel(MODE_SHIFTING, "a1h g7v a1h>a3h e8 a3h>a5h e7 a5h>c5v e6");
    script_assert_walls(&game.position, "c5v g7v");
    assert_int_equal(position_walls_left(&game.position, 0), 9);
    script_assert_verdict(&game, "c5v>a1h", "no_shifts_left");
    script_play(&game, "e2 g7v>a1h");
    game_free(&game);
}

static void a_player_shifts_only_their_own_walls_with_or_without_stock(void **state)
{
    (void)state;
    struct game game = duel(MODE_SHIFTING, "a1h g7v");
    script_place(&game, 0, "e1");
    script_assert_verdict(&game, "g7v>c5v", "not_your_wall");
    script_assert_verdict(&game, "a1v>c5v", "no_such_wall");
    script_assert_verdict(&game, "xa1h", "wrong_mode");
    script_play(&game, "a1h>c5v g7v>a1h");
    script_assert_verdict(&game, "a1h>g7v", "not_your_wall");
    script_assert_verdict(&game, "c5v>g7v", "legal");
}

static void a_shift_is_judged_with_the_old_wall_lifted(void **state)
{
    (void)state;
    struct game game = duel(MODE_SHIFTING, "d1v f1v a5h e8");
    script_assert_verdict(&game, "a5h>b5h", "legal");
    script_assert_verdict(&game, "d1v>e2h", "legal");
    script_assert_verdict(&game, "a5h>e2h", "wall_seals");
    script_assert_verdict(&game, "a5h>f2v", "wall_overlaps");
    script_assert_verdict(&game, "a5h>f1h", "wall_crosses");
    game_free(&game);
}

static void turning_a_wall_is_a_shift_and_putting_it_back_is_not(void **state)
{
    (void)state;
    struct game game = duel(MODE_SHIFTING, "a5h e8");
    script_assert_verdict(&game, "a5h>a5h", "same_place");
    script_play(&game, "a5h>a5v");
    script_assert_walls(&game.position, "a5v");
    assert_int_equal(game.position.seats[0].specials_left, 2);
    game_free(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_center_everyones_goal_is_e5),
        cmocka_unit_test(in_center_walls_must_leave_a_route_to_e5_alone),
        cmocka_unit_test(the_far_edge_gives_the_flag_and_any_home_square_wins),
        cmocka_unit_test(a_flag_is_never_dropped),
        cmocka_unit_test(walls_must_leave_both_edges_before_the_pick_up),
        cmocka_unit_test(walls_must_leave_only_home_after_the_pick_up),
        cmocka_unit_test(a_flag_is_part_of_a_position),
        cmocka_unit_test(the_hammer_removes_any_wall_once_per_player),
        cmocka_unit_test(the_hammer_needs_no_stock_and_gives_none_back),
        cmocka_unit_test(a_spent_smash_or_shift_is_part_of_a_position),
        cmocka_unit_test(a_player_shifts_three_times_and_keeps_their_stock),
        cmocka_unit_test(a_player_shifts_only_their_own_walls_with_or_without_stock),
        cmocka_unit_test(a_shift_is_judged_with_the_old_wall_lifted),
        cmocka_unit_test(turning_a_wall_is_a_shift_and_putting_it_back_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
