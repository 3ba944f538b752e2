/* Four seats: in teams, and each alone. */
#include "tests/unit/engine/script.h"

#include "engine/game.h"

#define SHUFFLE "e2 b5 e8 h5 e1 a5 e9 i5 "

static struct game four(const char *moves)
{
    return script_game(MODE_CLASSIC, FORMAT_FOUR, moves);
}

static void four_seats_start_on_the_edges_and_move_in_order(void **state)
{
    (void)state;
    static const char *const seats[SEATS_MAX][3] = {
        {"e1", "e2", "a9 b9 c9 d9 e9 f9 g9 h9 i9"},
        {"a5", "b5", "i1 i2 i3 i4 i5 i6 i7 i8 i9"},
        {"e9", "e8", "a1 b1 c1 d1 e1 f1 g1 h1 i1"},
        {"i5", "h5", "a1 a2 a3 a4 a5 a6 a7 a8 a9"},
    };
    for (enum format format = FORMAT_TEAMS; format <= FORMAT_FOUR; format++) {
        struct game game = script_game(MODE_CLASSIC, format, "");
        for (int seat = 0; seat < SEATS_MAX; seat++) {
            struct move goals[GOALS_MAX];
            assert_int_equal(game_turn(&game), seat);
            assert_true(
                move_equal(position_pawn(&game.position, seat), script_move(seats[seat][0])));
            assert_int_equal(position_walls_left(&game.position, seat), 5);
            script_assert_moves(goals, position_goals(&game.position, seat, goals), seats[seat][2]);
            script_play(&game, seats[seat][1]);
        }
        assert_int_equal(game_turn(&game), 0);
        game_free(&game);
    }
}

static void only_classic_and_center_are_played_in_teams(void **state)
{
    (void)state;
    for (enum mode mode = MODE_CLASSIC; mode <= MODE_SHIFTING; mode++) {
        assert_true(variant_exists(mode, FORMAT_DUEL));
        assert_true(variant_exists(mode, FORMAT_FOUR));
        assert_int_equal(variant_exists(mode, FORMAT_TEAMS),
                         mode == MODE_CLASSIC || mode == MODE_CENTER);
    }
}

static unsigned winners_by_arrival(enum format format, int seat)
{
    static const char *const last_steps[SEATS_MAX][2] = {
        {"c8", "c9"}, {"h3", "i3"}, {"c2", "c1"}, {"b3", "a3"}};
    struct game game = script_game(MODE_CLASSIC, format, "");
    game.position.turn = (uint8_t)seat;
    script_place(&game, seat, last_steps[seat][0]);
    return game_peek(&game, script_move(last_steps[seat][1])).result.winners;
}

static void either_partners_arrival_wins_for_both(void **state)
{
    (void)state;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        assert_int_equal(winners_by_arrival(FORMAT_TEAMS, seat), seat % 2 == 0 ? 0x5 : 0xa);
    }
}

static void either_partners_giving_up_loses_for_both(void **state)
{
    (void)state;
    struct game game = script_game(MODE_CLASSIC, FORMAT_TEAMS, "");
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        assert_int_equal(game_winners_without(&game, seat), seat % 2 == 0 ? 0xa : 0x5);
    }
}

static void in_four_the_first_to_arrive_wins_alone(void **state)
{
    (void)state;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        assert_int_equal(winners_by_arrival(FORMAT_FOUR, seat), 1U << seat);
    }
}

static void in_four_the_last_one_left_wins(void **state)
{
    (void)state;
    struct game game = four("");
    assert_int_equal(game_winners_without(&game, 1), 0);
    game_eliminate(&game, 1);
    assert_int_equal(game_winners_without(&game, 3), 0);
    game_eliminate(&game, 3);
    assert_int_equal(game_winners_without(&game, 0), 0x4);
    assert_int_equal(game_winners_without(&game, 2), 0x1);
}

static void a_seat_that_is_out_has_no_turns(void **state)
{
    (void)state;
    struct game game = four("e2");
    game_eliminate(&game, 3);
    assert_int_equal(game_turn(&game), 1);
    game_eliminate(&game, 1);
    assert_int_equal(game_turn(&game), 2);
    assert_int_equal(game.ply, 1);
    script_play(&game, "e8 e3");
    assert_int_equal(game_turn(&game), 2);
    game_free(&game);
}

static void its_pawn_goes_and_its_walls_stay(void **state)
{
    (void)state;
    struct game game = four("a1h a5h e8 h5");
    script_place(&game, 0, "b5");
    script_assert_legal(&game, "a4 b4 c5");
    game_eliminate(&game, 1);
    script_assert_legal(&game, "a5 b4 c5");
    script_assert_walls(&game.position, "a1h a5h");
    game_free(&game);
}

static void its_route_is_no_longer_protected(void **state)
{
    (void)state;
    struct game game = four("a5h a3h");
    script_assert_verdict(&game, "b4v", "wall_seals");
    game_eliminate(&game, 1);
    script_play(&game, "b4v");
    assert_int_equal(position_distance(&game.position, 1), BOARD_NO_ROUTE);
    script_assert_verdict(&game, "g1h", "legal");
}

static void four_pawns_can_repeat_a_position(void **state)
{
    (void)state;
    struct game game = four(SHUFFLE SHUFFLE);
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

static void who_is_still_in_is_part_of_a_position(void **state)
{
    (void)state;
    struct game game = four(SHUFFLE);
    game_eliminate(&game, 3);
    script_play(&game, "e2 b5 e8 e1 a5 e9 e2 b5 e8 e1 a5");
    assert_int_equal(game.result.end, GAME_PLAYING);
    script_play(&game, "e9");
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

static void a_jump_passes_one_pawn_and_never_two(void **state)
{
    (void)state;
    struct game game = four("");
    script_place(&game, 0, "e4");
    script_place(&game, 1, "e5");
    script_assert_legal(&game, "d4 e3 e6 f4");
    script_place(&game, 2, "e6");
    script_assert_legal(&game, "d4 d5 e3 f4 f5");
    script_place(&game, 3, "d5");
    script_assert_legal(&game, "d4 e3 f4 f5");
    script_build(&game, "e5v");
    script_assert_legal(&game, "d4 e3 f4");
}

static void a_seat_that_cannot_move_skips(void **state)
{
    (void)state;
    struct game game = four("");
    script_place(&game, 0, "a1");
    script_place(&game, 1, "a2");
    script_place(&game, 2, "a3");
    script_build(&game, "a1v");
    assert_true(game_must_skip(&game));
    script_assert_legal(&game, "-");
    assert_int_equal(perft_count(&game.position, 1), 1);

    game.position.seats[0].walls_left = 1;
    assert_false(game_must_skip(&game));
    game.position.seats[0].walls_left = 0;
    script_play(&game, "-");
    assert_int_equal(game.ply, 1);
    assert_int_equal(game_turn(&game), 1);
    game_free(&game);
}

static void a_smash_or_a_shift_is_a_move_that_forbids_the_skip(void **state)
{
    (void)state;
    for (enum mode mode = MODE_HAMMER; mode <= MODE_SHIFTING; mode++) {
        struct game game = script_game(mode, FORMAT_FOUR, "a1v b5 e8 h5");
        script_place(&game, 0, "a1");
        script_place(&game, 1, "a2");
        script_place(&game, 2, "a3");
        assert_false(game_must_skip(&game));
        script_assert_verdict(&game, "-", "unreachable");
        game.position.seats[0].specials_left = 0;
        assert_true(game_must_skip(&game));
        game_free(&game);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_seats_start_on_the_edges_and_move_in_order),
        cmocka_unit_test(only_classic_and_center_are_played_in_teams),
        cmocka_unit_test(either_partners_arrival_wins_for_both),
        cmocka_unit_test(either_partners_giving_up_loses_for_both),
        cmocka_unit_test(in_four_the_first_to_arrive_wins_alone),
        cmocka_unit_test(in_four_the_last_one_left_wins),
        cmocka_unit_test(a_seat_that_is_out_has_no_turns),
        cmocka_unit_test(its_pawn_goes_and_its_walls_stay),
        cmocka_unit_test(its_route_is_no_longer_protected),
        cmocka_unit_test(four_pawns_can_repeat_a_position),
        cmocka_unit_test(who_is_still_in_is_part_of_a_position),
        cmocka_unit_test(a_jump_passes_one_pawn_and_never_two),
        cmocka_unit_test(a_seat_that_cannot_move_skips),
        cmocka_unit_test(a_smash_or_a_shift_is_a_move_that_forbids_the_skip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
