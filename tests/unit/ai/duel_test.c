/* The duel's fast board, its verdicts and its races, against the engine. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/ai/duel.h"
#include "engine/ai/duel_eval.h"
#include "engine/ai/endgame.h"
#include "engine/board.h"
#include "tests/unit/ai/arena.h"

static void each_position(int games, void (*check)(const struct position *position))
{
    for (int number = 0; number < games; number++) {
        uint64_t seed = (uint64_t)number;
        struct game game;
        game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
        while (game_turn(&game) != SEAT_NONE && game.ply < 80) {
            check(&game.position);
            arena_wander(&game, 1, &seed);
        }
        game_free(&game);
    }
}

static void check_moves(const struct position *position)
{
    struct duel duel = duel_of(position);
    uint8_t moves[CANDIDATES_MAX];
    int count = candidates_list(&duel, CANDIDATES_ALL, moves);
    assert_int_equal(count, position_count_moves(position));
    for (int i = 0; i < count; i += moves[i] >= DUEL_PAWN ? 1 : 5) {
        assert_int_equal(position_check(position, duel_move(moves[i])), MOVE_LEGAL);
        struct position next = *position;
        position_play(&next, duel_move(moves[i]));
        struct duel afresh = duel_of(&next);
        struct duel played = duel;
        duel_play(&played, moves[i]);
        assert_memory_equal(&played.passages, &afresh.passages, sizeof played.passages);
        assert_int_equal(duel_key(&played), duel_key(&afresh));
        assert_int_not_equal(duel_key(&played), duel_key(&duel));
    }
}

static void it_lists_and_plays_the_legal_moves(void **state)
{
    (void)state;
    each_position(30, check_moves);
}

static void check_survey(const struct position *position)
{
    struct duel duel = duel_of(position);
    struct duel_survey survey;
    duel_survey(&duel, &survey);
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        const struct duel_route *route = &survey.routes[seat];
        struct cutting_walls paths =
            board_cutting_walls(&duel.passages, duel.square[seat], duel_goals(seat));
        assert_int_equal(route->steps, position_distance(position, seat));
        assert_int_equal(route->steps, paths.steps);
        struct walls open =
            duel.stock[!seat] > 0 ? position_open_places(position) : (struct walls){0};
        while (walls_count(open) > 0) {
            int wall = walls_take(&open);
            struct position walled = *position;
            walls_add(&walled.walls, wall);
            bool cuts = walls_have(route->cutting, wall);
            assert_int_equal(cuts, walls_have(paths.cutting, wall));
            assert_true(cuts || position_distance(&walled, seat) == route->steps);
        }
    }
}

static void every_wall_that_lengthens_a_way_is_known_to_cut_it(void **state)
{
    (void)state;
    each_position(10, check_survey);
}

static struct endgame endgame;
static int races_decided;
static int races_misjudged;

/* What the plies must be, given those of every move that the engine allows. */
static int plies_by_the_rules(const struct position *position)
{
    struct move moves[MOVES_MAX];
    int quickest_win = INT32_MAX;
    int slowest_loss = 0;
    bool can_draw = false;
    for (int i = position_legal_moves(position, moves) - 1; i >= 0; i--) {
        struct position next = *position;
        position_play(&next, moves[i]);
        struct duel duel = duel_of(&next);
        int plies = position_arrived(&next) != SEAT_NONE ? 0 : endgame_plies(&endgame, &duel);
        can_draw = can_draw || plies == ENDGAME_ENDLESS;
        quickest_win = plies % 2 == 0 && plies < quickest_win ? plies : quickest_win;
        slowest_loss = plies > slowest_loss ? plies : slowest_loss;
    }
    return quickest_win != INT32_MAX ? quickest_win + 1
           : can_draw                ? ENDGAME_ENDLESS
                                     : slowest_loss + 1;
}

static void check_races(struct position position)
{
    position.seats[0].walls_left = position.seats[1].walls_left = 0;
    struct passages passages = board_passages(position.walls);
    endgame_solve(&endgame, &passages);
    for (int state = 0; state < ENDGAME_STATES; state++) {
        position.turn = (uint8_t)(state % DUEL_SEATS);
        position.seats[0].square = (uint8_t)(state / DUEL_SEATS % BOARD_SQUARES);
        position.seats[1].square = (uint8_t)(state / DUEL_SEATS / BOARD_SQUARES);
        if (position.seats[0].square == position.seats[1].square ||
            position_distance(&position, 0) <= 0 || position_distance(&position, 1) <= 0) {
            continue;
        }
        struct duel duel = duel_of(&position);
        int plies = endgame_plies(&endgame, &duel);
        assert_int_equal(plies, plies_by_the_rules(&position));
        int verdict = duel_score(&network_trained, &duel);
        if (duel_score_is_decided(verdict)) {
            races_decided++;
            races_misjudged += plies == ENDGAME_ENDLESS || (verdict > 0) != (plies % 2 == 1);
        }
    }
}

static void races_are_exact_and_verdicts_nearly_so(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < 5; number++) {
        uint64_t seed = number;
        struct game game;
        game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
        arena_wander(&game, 15 * (int)number, &seed);
        check_races(game.position);
        game_free(&game);
    }
    assert_true(races_decided > 20000);
    assert_in_range(races_misjudged, 0, races_decided / 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lists_and_plays_the_legal_moves),
        cmocka_unit_test(every_wall_that_lengthens_a_way_is_known_to_cut_it),
        cmocka_unit_test(races_are_exact_and_verdicts_nearly_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
