/* Fog of War. */
#include "tests/unit/engine/script.h"

#include "engine/visibility.h"

static struct game fog(const char *moves)
{
    return script_game(MODE_FOG, FORMAT_DUEL, moves);
}

static void expect_seen(const struct game *game, int seat, const char *walls)
{
    struct position seen = visibility_of(&game->position, seat);
    script_assert_walls(&seen, walls);
}

static void expect_told(const struct game *game, const char *move, const char *code)
{
    assert_string_equal(move_refusal_code(visibility_check(game, script_move(move))), code);
}

static void sight_reaches_two_kings_steps_to_any_of_a_walls_squares(void **state)
{
    (void)state;
    static const char *const walls[] = {"b2h", "g2v", "b7v", "g7h", "e5h", /* then, too far: */
                                        "a2h", "b1v", "h7h", "g8v", "a5v", "h5v", "e1h", "e8h"};
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        struct game game = fog("");
        script_place(&game, 1, "e5");
        script_play(&game, walls[i]);
        expect_seen(&game, 1, i < 5 ? walls[i] : "");
        assert_int_equal(visibility_shows(&game.position, 1, script_move(walls[i])), i < 5);
    }
}

static void a_wall_once_seen_stays_seen(void **state)
{
    (void)state;
    struct game game = fog("e5h e8 d1");
    expect_seen(&game, 1, "e5h");
    script_play(&game, "e9 e4v");
    expect_seen(&game, 1, "e5h");
    game_free(&game);
}

static void own_walls_all_pawns_and_all_stocks_are_visible(void **state)
{
    (void)state;
    struct game game = fog("a5h h4v e2");
    expect_seen(&game, 0, "a5h");
    expect_seen(&game, 1, "h4v");
    for (int seat = SEAT_NONE; seat < 2; seat++) {
        struct position seen = visibility_of(&game.position, seat);
        assert_memory_equal(seen.seats, game.position.seats, sizeof seen.seats);
        assert_true(visibility_shows(&game.position, seat, script_move("e2")));
    }
    game_free(&game);
}

static void a_spectator_sees_no_wall(void **state)
{
    (void)state;
    struct game game = fog("e1h e8h");
    expect_seen(&game, SEAT_NONE, "");
    assert_false(visibility_shows(&game.position, SEAT_NONE, script_move("e1h")));
}

static void a_seat_that_is_out_sees_nothing_new(void **state)
{
    (void)state;
    struct game game = script_game(MODE_FOG, FORMAT_FOUR, "a5h");
    game_eliminate(&game, 1);
    script_play(&game, "a4h");
    expect_seen(&game, 1, "a5h");
}

static void the_true_board_decides_and_what_is_unseen_has_one_code(void **state)
{
    (void)state;
    struct game game = fog("d1v a8h f1v");
    static const char *const cases[][2] = {
        {"d2v", "wall_overlaps"}, {"d1h", "wall_crosses"}, {"e2h", "wall_seals"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        script_assert_verdict(&game, cases[i][0], cases[i][1]);
        expect_told(&game, cases[i][0], "wall_blocked");
    }
    expect_told(&game, "a3h", "legal");
}

static void what_the_view_refuses_keeps_the_views_code(void **state)
{
    (void)state;
    struct game game = fog("a3h b3v");
    expect_told(&game, "b3h", "wall_overlaps");
    script_play(&game, "e2");
    script_assert_verdict(&game, "b3h", "wall_overlaps");
    expect_told(&game, "b3h", "wall_crosses");
    expect_told(&game, "e5", "unreachable");
    game_free(&game);
}

static void games_that_differ_in_unseen_walls_give_one_view(void **state)
{
    (void)state;
    struct game games[] = {script_game(MODE_FOG, FORMAT_FOUR, "e2 a6h h7v c8h"),
                           script_game(MODE_FOG, FORMAT_FOUR, "e2 e6h a7v h5h")};
    struct position views[] = {visibility_of(&games[0].position, 0),
                               visibility_of(&games[1].position, 0)};
    assert_memory_equal(&views[0].walls, &views[1].walls, sizeof views->walls);
    assert_memory_equal(views[0].marked, views[1].marked, sizeof views->marked);
    assert_int_equal(position_distance(&games[1].position, 0), 8);
    assert_int_equal(position_distance(&views[1], 0), 7);
    game_free(&games[0]);
    game_free(&games[1]);
}

static void what_was_seen_is_no_part_of_a_position(void **state)
{
    (void)state;
    struct game game = fog("e5h a5h e2 e8 e1 e9 e2 e8 e1 e9");
    assert_int_equal(game.result.end, GAME_REPETITION);
    game_free(&game);
}

static void other_modes_hide_nothing(void **state)
{
    (void)state;
    struct game game = script_game(MODE_SHIFTING, FORMAT_DUEL, "a1h");
    expect_seen(&game, 1, "a1h");
    expect_seen(&game, SEAT_NONE, "a1h");
    expect_told(&game, "a1v", "wall_crosses");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_reaches_two_kings_steps_to_any_of_a_walls_squares),
        cmocka_unit_test(a_wall_once_seen_stays_seen),
        cmocka_unit_test(own_walls_all_pawns_and_all_stocks_are_visible),
        cmocka_unit_test(a_spectator_sees_no_wall),
        cmocka_unit_test(a_seat_that_is_out_sees_nothing_new),
        cmocka_unit_test(the_true_board_decides_and_what_is_unseen_has_one_code),
        cmocka_unit_test(what_the_view_refuses_keeps_the_views_code),
        cmocka_unit_test(games_that_differ_in_unseen_walls_give_one_view),
        cmocka_unit_test(what_was_seen_is_no_part_of_a_position),
        cmocka_unit_test(other_modes_hide_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
