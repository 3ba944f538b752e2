/* How the computer plays. Every search is limited by nodes, so every run is the same. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "engine/notation.h"
#include "tests/unit/ai/arena.h"

static struct game game_of(enum mode mode, const char *moves)
{
    struct game game;
    game_init(&game, mode, FORMAT_DUEL);
    assert_int_equal(notation_play(&game, moves, strlen(moves)), MOVE_LEGAL);
    return game;
}

static struct move choice(struct ai *ai, const struct game *game, int level, struct walls blocked)
{
    struct ai_task task = {game, level, blocked, .seed = 1, .nodes_max = 5000};
    struct move move = ai_choose(ai, &task);
    assert_int_equal(game_check(game, move), MOVE_LEGAL);
    return move;
}

static void assert_choice(struct ai *ai, const struct game *game, int level, const char *expected)
{
    char text[MOVE_TEXT_SIZE];
    move_format(choice(ai, game, level, (struct walls){0}), text);
    assert_string_equal(text, expected);
}

static void every_level_takes_a_win(void **state)
{
    struct game game = game_of(MODE_CLASSIC, "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3");
    for (int level = AI_LEVEL_MIN; level <= AI_LEVEL_MAX; level++) {
        assert_choice(*state, &game, level, "e9");
    }
    game_free(&game);
}

static void the_upper_levels_stop_a_win_with_a_wall_that_is_not_blocked(void **state)
{
    struct game game = game_of(MODE_FOG, "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8");
    for (int level = 3; level <= AI_LEVEL_MAX; level++) {
        struct walls blocked = {0};
        for (int tries = 0; tries < 2; tries++) {
            struct move move = choice(*state, &game, level, blocked);
            char text[MOVE_TEXT_SIZE];
            move_format(move, text);
            assert_true(strcmp(text, "d8h") == 0 || strcmp(text, "e8h") == 0);
            assert_false(walls_have(blocked, move.at));
            walls_add(&blocked, move.at);
        }
        struct walls all = {{UINT64_MAX, UINT64_MAX}};
        assert_int_equal(choice(*state, &game, level, all).kind, MOVE_KIND_PAWN);
    }
    game_free(&game);
}

/* Seat 1 is to move, and e9 would bring the start about for the third time. */
static struct game near_a_draw(int stock_0, int stock_1)
{
    struct game game = game_of(MODE_CLASSIC, "e2 e8 e1 e9 e2 e8 e1");
    game.position.seats[0].walls_left = (uint8_t)stock_0;
    game.position.seats[1].walls_left = (uint8_t)stock_1;
    return game;
}

static void it_repeats_only_when_it_is_losing(void **state)
{
    struct game losing = near_a_draw(10, 0);
    struct game winning = near_a_draw(0, 10);
    for (int level = AI_LEVEL_MIN; level <= AI_LEVEL_MAX; level++) {
        assert_choice(*state, &losing, level, "e9");
        struct move move = choice(*state, &winning, level, (struct walls){0});
        assert_int_equal(game_peek(&winning, move).result.end, GAME_PLAYING);
    }
    game_free(&losing);
    game_free(&winning);
}

static void a_lost_race_is_still_run(void **state)
{
    struct game game = game_of(MODE_CLASSIC, "e2 d9 e3 c9 e4 b9 e5 a9 e6");
    game.position.seats[0].walls_left = game.position.seats[1].walls_left = 0;
    for (int level = AI_LEVEL_MIN; level <= AI_LEVEL_MAX; level++) {
        assert_choice(*state, &game, level, "a8");
    }
    game_free(&game);
}

static bool always(void *context)
{
    (void)context;
    return true;
}

static void with_no_time_at_all_it_still_moves(void **state)
{
    for (enum mode mode = 0; mode <= MODE_SHIFTING; mode++) {
        struct game game = game_of(mode, "e2 e8 e3h");
        struct ai_task task = {&game, AI_LEVEL_MAX, .out_of_time = always};
        assert_int_equal(game_check(&game, ai_choose(*state, &task)), MOVE_LEGAL);
        assert_int_equal(game_check(&game, ai_glance(&game, (struct walls){0})), MOVE_LEGAL);
        game_free(&game);
    }
}

/* The arena plays through game_play, which aborts on an illegal move. */
static void it_finishes_games_in_every_mode_and_format(void **state)
{
    (void)state;
    struct arena_score by_mode[MODE_COUNT] = {0};
    int draws = 0;
    for (int variant = 0; variant < MODE_COUNT * FORMAT_COUNT; variant++) {
        struct arena arena = {
            .mode = (enum mode)(variant / FORMAT_COUNT),
            .format = (enum format)(variant % FORMAT_COUNT),
            .players = {{4 + variant % 2, .nodes = 1000}, {1 + variant % 3, .nodes = 1000}},
            .games = 2};
        if (variant_exists(arena.mode, arena.format)) {
            struct arena_score score = arena_play(&arena);
            draws += score.draws;
            assert_in_range(score.longest, 1, 300);
            by_mode[arena.mode].specials += score.specials;
            by_mode[arena.mode].blocked += score.blocked;
        }
    }
    assert_in_range(draws, 0, 2);
    assert_true(by_mode[MODE_HAMMER].specials > 0);
    assert_true(by_mode[MODE_SHIFTING].specials > 0);
    assert_true(by_mode[MODE_FOG].blocked > 0);
}

static int percent_won(int level, int64_t nodes, int rival, int games)
{
    struct arena arena = {.players = {{level, .nodes = nodes}, {.level = rival}}, .games = games};
    return 100 * arena_play(&arena).wins / games;
}

static void each_level_beats_the_one_below(void **state)
{
    (void)state;
    assert_in_range(percent_won(2, 0, 1, 40), 70, 100);
    assert_in_range(percent_won(3, 0, 2, 20), 70, 100);
    assert_in_range(percent_won(4, 0, 3, 10), 70, 100);
    assert_in_range(percent_won(5, 6000, 4, 10), 70, 100);
}

static void the_top_level_beats_a_two_ply_search(void **state)
{
    (void)state;
    assert_in_range(percent_won(AI_LEVEL_MAX, 3000, ARENA_TWO_PLY, 10), 90, 100);
}

static int set_up(void **state)
{
    *state = ai_new();
    return 0;
}

static int tear_down(void **state)
{
    ai_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_takes_a_win),
        cmocka_unit_test(the_upper_levels_stop_a_win_with_a_wall_that_is_not_blocked),
        cmocka_unit_test(it_repeats_only_when_it_is_losing),
        cmocka_unit_test(a_lost_race_is_still_run),
        cmocka_unit_test(with_no_time_at_all_it_still_moves),
        cmocka_unit_test(it_finishes_games_in_every_mode_and_format),
        cmocka_unit_test(each_level_beats_the_one_below),
        cmocka_unit_test(the_top_level_beats_a_two_ply_search),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
