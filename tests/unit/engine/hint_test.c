/* Hints: some by example, and all against the rules themselves in seeded random games. */
#include "tests/unit/engine/script.h"

#include <stdlib.h>

#include "engine/game.h"
#include "engine/hint.h"
#include "engine/visibility.h"

enum {
    GAMES_PER_VARIANT = 3,
    PLIES_PER_GAME = 48,
};

static struct position after(enum mode mode, enum format format, const char *moves)
{
    struct game game;
    game_init(&game, mode, format);
    script_play(&game, moves);
    game_free(&game);
    return game.position;
}

static void assert_path(const struct position *position, int seat, const char *expected)
{
    struct move path[HINT_PATH_MAX];
    script_assert_moves(path, hint_path(position, seat, path), expected);
}

static void assert_effect(const struct position *position, const char *text, int first, int second)
{
    struct move move = script_move(text);
    struct hint_effect effect;
    assert_int_equal(position_check(position, move), MOVE_LEGAL);
    assert_int_equal(hint_effects(position, &move, 1, &effect), 1);
    assert_int_equal(effect.steps[0], first);
    assert_int_equal(effect.steps[1], second);
}

static void a_path_goes_straight_while_it_can_and_through_pawns(void **state)
{
    (void)state;
    struct position position = after(MODE_CLASSIC, FORMAT_DUEL, "e2");
    assert_path(&position, 1, "e8 e7 e6 e5 e4 e3 e2 e1");
    position = after(MODE_CLASSIC, FORMAT_DUEL, "e3h");
    assert_path(&position, 0, "e2 e3 d3 d4 d5 d6 d7 d8 d9");
    position = after(MODE_CENTER, FORMAT_TEAMS, "");
    assert_path(&position, 3, "h5 g5 f5 e5");
}

static void a_path_fetches_the_flag_and_comes_home(void **state)
{
    (void)state;
    struct position position =
        after(MODE_FLAG, FORMAT_DUEL, "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9");
    assert_path(&position, 0, "e8 e7 e6 e5 e4 e3 e2 e1");
    assert_path(&position, 1, "d2 d1 d2 d3 d4 d5 d6 d7 d8 d9");
}

static void a_seat_that_is_out_has_no_path(void **state)
{
    (void)state;
    struct position position = after(MODE_CLASSIC, FORMAT_FOUR, "");
    position_eliminate(&position, 1);
    assert_path(&position, 1, "");
    assert_effect(&position, "b5v", 0, 0);
}

static void walls_add_steps_and_smashes_and_shifts_may_take_them_off(void **state)
{
    (void)state;
    struct position position = after(MODE_HAMMER, FORMAT_DUEL, "e2 d9 e1h");
    assert_effect(&position, "a1h", 0, 0);
    assert_effect(&position, "e2h", 1, 0);
    assert_effect(&position, "d5h", 1, 1);
    position = after(MODE_HAMMER, FORMAT_DUEL, "e3h");
    assert_effect(&position, "xe3h", -1, -1);
    position = after(MODE_SHIFTING, FORMAT_DUEL, "e3h d9");
    assert_effect(&position, "e3h>c8h", -1, 1);
}

static void check_path(const struct position *position, int seat)
{
    struct move path[HINT_PATH_MAX];
    int count = hint_path(position, seat, path);
    assert_int_equal(count, position_is_in(position, seat) ? position_distance(position, seat) : 0);

    /* Alone on the board, the pawn walks it by legal moves, and wins with the last. */
    struct position alone = *position;
    alone.still_in = (uint8_t)(1U << seat);
    alone.turn = (uint8_t)seat;
    for (int step = 0; step < count; step++) {
        assert_int_equal(position_check(&alone, path[step]), MOVE_LEGAL);
        position_play(&alone, path[step]);
        assert_int_equal(position_arrived(&alone), step + 1 < count ? SEAT_NONE : seat);
    }
}

/* Returns a bit for each kind of move that changed a distance. */
static unsigned check_effects(const struct position *position)
{
    struct move legal[MOVES_MAX];
    struct hint_effect effects[MOVES_MAX];
    int count = position_legal_moves(position, legal);
    int written = hint_effects(position, legal, count, effects);
    int matched = 0;
    unsigned kinds = 0;
    for (int i = 0; i < count; i++) {
        if (legal[i].kind == MOVE_KIND_PAWN || legal[i].kind == MOVE_KIND_SKIP) {
            continue;
        }
        assert_true(matched < written && move_equal(effects[matched].move, legal[i]));
        struct position next = *position;
        position_play(&next, legal[i]);
        for (int seat = 0; seat < position->seat_count; seat++) {
            int steps = position_is_in(position, seat)
                            ? position_distance(&next, seat) - position_distance(position, seat)
                            : 0;
            assert_int_equal(effects[matched].steps[seat], steps);
            kinds |= (unsigned)(steps != 0) << legal[i].kind;
        }
        matched++;
    }
    assert_int_equal(matched, written);
    return kinds;
}

/* Whatever play leads to can also be set up. */
static void check_setup(const struct position *position)
{
    struct position given;
    position_init(&given, (enum mode)position->mode, (enum format)position->format);
    given.walls = position->walls;
    given.turn = position->turn;
    given.still_in = position->still_in;
    for (int seat = 0; seat < position->seat_count; seat++) {
        uint8_t goal = given.seats[seat].goal;
        given.seats[seat] = position->seats[seat];
        given.seats[seat].goal = goal;
        given.marked[seat] =
            visibility_is_limited(position) ? (struct walls){0} : position->marked[seat];
    }
    struct game game;
    assert_null(setup_game(&game, &given));
    assert_memory_equal(game.position.seats, position->seats, sizeof position->seats);
}

/* Half of the moves are steps along the path, so that pawns get somewhere. */
static struct move choose(const struct game *game, unsigned short random[3])
{
    struct move moves[MOVES_MAX];
    hint_path(&game->position, game_turn(game), moves);
    if (nrand48(random) % 2 == 0 && game_check(game, moves[0]) == MOVE_LEGAL) {
        return moves[0];
    }
    int count = game_legal_moves(game, moves);
    return moves[nrand48(random) % count];
}

static unsigned check_game(enum mode mode, enum format format, unsigned short random[3])
{
    struct game game;
    game_init(&game, mode, format);
    unsigned kinds = 0;
    while (game_turn(&game) != SEAT_NONE && game.ply < PLIES_PER_GAME) {
        if (format == FORMAT_FOUR && game.ply == PLIES_PER_GAME / 2) {
            game_eliminate(&game, (int)(nrand48(random) % SEATS_MAX));
        }
        struct position visible = visibility_of(&game.position, game_turn(&game));
        for (int seat = 0; seat < visible.seat_count; seat++) {
            check_path(&visible, seat);
        }
        kinds |= check_effects(&visible);
        check_setup(&game.position);
        game_play(&game, choose(&game, random));
    }
    game_free(&game);
    return kinds;
}

static void hints_agree_with_play_in_every_variant(void **state)
{
    (void)state;
    unsigned short random[3] = {2026};
    unsigned kinds = 0;
    for (enum mode mode = 0; (int)mode < MODE_COUNT; mode++) {
        for (enum format format = 0; (int)format < FORMAT_COUNT; format++) {
            for (int i = 0; i < GAMES_PER_VARIANT && variant_exists(mode, format); i++) {
                kinds |= check_game(mode, format, random);
            }
        }
    }
    assert_int_equal(kinds, 1U << MOVE_KIND_WALL | 1U << MOVE_KIND_SMASH | 1U << MOVE_KIND_SHIFT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_goes_straight_while_it_can_and_through_pawns),
        cmocka_unit_test(a_path_fetches_the_flag_and_comes_home),
        cmocka_unit_test(a_seat_that_is_out_has_no_path),
        cmocka_unit_test(walls_add_steps_and_smashes_and_shifts_may_take_them_off),
        cmocka_unit_test(hints_agree_with_play_in_every_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
