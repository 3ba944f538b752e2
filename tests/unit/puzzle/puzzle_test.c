/* The solver and the puzzles, held to the plain reference. LONG_TESTS=1 confirms 200 puzzles. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/ai/splitmix.h"
#include "engine/notation.h"
#include "engine/puzzles/maker.h"
#include "lobby/puzzles/stock.h"
#include "tests/unit/puzzle/minimax.h"

static struct reference game;
static struct puzzle_solver *solver;

static bool is_long(void)
{
    const char *value = getenv("LONG_TESTS");
    return value != NULL && strcmp(value, "1") == 0;
}

static struct puzzle next_puzzle(uint64_t *seed)
{
    struct puzzle puzzle;
    while (!puzzle_make(solver, (*seed)++, &puzzle)) {
    }
    return puzzle;
}

static void play_checked(struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    assert_string_equal(reference_check(&game, text), "legal");
    reference_play(&game, text);
}

static void set_up(const struct puzzle *puzzle, const struct puzzle_attempt *attempt)
{
    reference_init(&game, 2);
    for (int i = 0; i < puzzle->line_count; i++) {
        play_checked(puzzle->line[i]);
    }
    for (int i = 0; i < attempt->count; i++) {
        play_checked(attempt->moves[i]);
    }
}

static struct move parsed(const char *text)
{
    struct move move;
    assert_true(move_parse(text, strlen(text), &move));
    return move;
}

static void confirm_first_moves(const struct puzzle *puzzle)
{
    set_up(puzzle, &(struct puzzle_attempt){0});
    struct reference_position start = game.now;
    struct minimax_move moves[MINIMAX_MOVES_MAX];
    int count = minimax_moves(&game, moves);
    int winning = 0;
    for (int i = 0; i < count; i++) {
        minimax_play(&game, moves[i].text);
        if (puzzle_try(puzzle, &(struct puzzle_attempt){0}, parsed(moves[i].text)) ==
            PUZZLE_WRONG) {
            assert_true(minimax_wins(&game, 1 - start.turn, PUZZLE_LOSS_IN_MAX, true));
        } else {
            assert_true(minimax_wins(&game, start.turn, puzzle->win_in - 1, true));
            assert_false(minimax_wins(&game, start.turn, puzzle->win_in - 2, true));
            winning++;
        }
        game.now = start;
    }
    assert_int_equal(winning, 1);
}

/* From `attempt` on: just the moves that win in time are accepted, and no reply gives a move away.
 */
static void confirm_answers(const struct puzzle *puzzle, struct puzzle_attempt attempt,
                            bool visited[PUZZLE_ANSWERS_MAX + 1])
{
    set_up(puzzle, &attempt);
    int seat = puzzle->line_count % 2;
    int left = puzzle->win_in - (attempt.count + 1) / 2;
    if (puzzle_is_solved(&attempt)) {
        assert_int_equal(game.winner, seat);
        assert_int_equal(left, 0);
        return;
    }
    if (visited[attempt.at]) {
        return;
    }
    visited[attempt.at] = true;
    assert_false(minimax_wins(&game, seat, left - 1, true));
    struct reference_position here = game.now;
    struct minimax_move moves[MINIMAX_MOVES_MAX];
    int count = minimax_moves(&game, moves);
    for (int i = 0; i < count; i++) {
        struct puzzle_attempt next = attempt;
        bool accepted = puzzle_try(puzzle, &next, parsed(moves[i].text)) != PUZZLE_WRONG;
        game.now = here;
        game.end = "playing";
        minimax_play(&game, moves[i].text);
        assert_int_equal(accepted, minimax_wins(&game, seat, left - 1, true));
        if (accepted) {
            confirm_answers(puzzle, next, visited);
        }
    }
}

static void the_reference_confirms_puzzles_of_every_grade(void **state)
{
    (void)state;
    int per_grade = is_long() ? 40 : 1;
    int confirmed[PUZZLE_GRADES + 1] = {0};
    int total = 0;
    for (uint64_t seed = 0; total < per_grade * PUZZLE_GRADES;) {
        struct puzzle puzzle = next_puzzle(&seed);
        assert_in_range(puzzle.grade, 1, PUZZLE_GRADES);
        assert_int_not_equal(puzzle_key_idea(&puzzle), PUZZLE_IDEA_STEP);
        if (confirmed[puzzle.grade] == per_grade) {
            continue;
        }
        confirm_first_moves(&puzzle);
        if (is_long() || puzzle.grade <= 2) {
            bool visited[PUZZLE_ANSWERS_MAX + 1] = {0};
            confirm_answers(&puzzle, (struct puzzle_attempt){0}, visited);
        }
        confirmed[puzzle.grade]++;
        total++;
    }
    printf("confirmed %d puzzles\n", total);
}

/* Two pawns that are close, among walls, where jumps and blocks decide. */
static struct position random_position(uint64_t *rng)
{
    struct position position;
    position_init(&position, MODE_CLASSIC, FORMAT_DUEL);
    int square = 2 * BOARD_SIZE + splitmix_below(rng, 5 * BOARD_SIZE);
    static const int OFFSETS[] = {1, -1, 2, 8, 9, -9, 10, -10, 17, -8};
    position.seats[0].square = (uint8_t)square;
    position.seats[1].square = (uint8_t)(square + OFFSETS[splitmix_below(rng, 10)]);
    reference_init(&game, 2);
    for (int i = 0; i < 24 && walls_count(position.walls) < WALLS_MAX - 1; i++) {
        int wall = splitmix_below(rng, BOARD_WALLS);
        if (position_check_place(&position, wall) == MOVE_LEGAL) {
            walls_add(&position.walls, wall);
            int centre = board_wall_centre(wall);
            game.now.walls[centre % CENTRES_SIZE][centre / CENTRES_SIZE] =
                wall < BOARD_CENTRES ? 'h' : 'v';
        }
    }
    int holder = splitmix_below(rng, 16);
    for (int seat = 0; seat < 2; seat++) {
        int at = position.seats[seat].square;
        game.now.pawns[seat] = (struct reference_point){at % BOARD_SIZE, at / BOARD_SIZE};
        game.now.stocks[seat] = position.seats[seat].walls_left = holder == seat;
    }
    game.now.turn = position.turn = (uint8_t)splitmix_below(rng, 2);
    return position;
}

static void shortcuts_agree_with_playing_everything_out(void **state)
{
    (void)state;
    uint64_t rng = 1;
    int outcomes[2] = {0};
    for (int round = 0; round < (is_long() ? 3000 : 100); round++) {
        struct position position = random_position(&rng);
        struct puzzle_option options[PUZZLE_OPTIONS_MAX];
        int count = puzzle_options(&position, options);
        assert_int_equal(count, position_count_moves(&position));
        for (int i = 0; i < count; i++) {
            assert_int_equal(position_check(&position, options[i].move), MOVE_LEGAL);
        }

        int seat = splitmix_below(&rng, 2);
        bool has_wall = game.now.stocks[0] + game.now.stocks[1] > 0;
        int moves = 1 + splitmix_below(&rng, has_wall ? 4 : 9);
        bool wins = minimax_wins(&game, seat, moves, false);
        puzzle_solver_allow(solver, INT64_MAX);
        assert_int_equal(puzzle_solver_wins(solver, &position, seat, moves), wins);
        assert_int_equal(minimax_wins(&game, seat, moves, true), wins);
        outcomes[wins]++;
    }
    assert_true(outcomes[false] >= 10 && outcomes[true] >= 10);
}

static char *stored(const struct puzzle *puzzle)
{
    json_t *json = puzzle_encode(puzzle);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}

static void a_seed_repeats_and_a_puzzle_survives_storage(void **state)
{
    (void)state;
    uint64_t seed = 0;
    struct puzzle puzzle = next_puzzle(&seed);
    struct puzzle again;
    assert_true(puzzle_make(solver, seed - 1, &again));
    assert_memory_equal(&again, &puzzle, sizeof puzzle);

    char *text = stored(&puzzle);
    assert_true(puzzle_decode(text, &again));
    assert_memory_equal(&again, &puzzle, sizeof puzzle);
    free(text);

    char moves[PUZZLE_ATTEMPT_TEXT_SIZE];
    struct puzzle_attempt solution = puzzle_solution(&puzzle);
    struct puzzle_attempt read;
    assert_true(puzzle_decode_attempt(puzzle_encode_attempt(&solution, moves), &puzzle, &read));
    assert_int_equal(read.count, 2 * puzzle.win_in - 1);
    assert_false(puzzle_decode_attempt("a1", &puzzle, &read));

    assert_false(puzzle_decode("{}", &again));
    puzzle.answers[0].to = PUZZLE_ANSWERS_MAX;
    text = stored(&puzzle);
    assert_false(puzzle_decode(text, &again));
    free(text);
}

static void a_stopped_solver_makes_nothing(void **state)
{
    (void)state;
    uint64_t seed = 0;
    struct puzzle puzzle = next_puzzle(&seed);
    atomic_bool stop = true;
    struct puzzle_solver *stopped = puzzle_solver_new(&stop);
    assert_false(puzzle_make(stopped, seed - 1, &puzzle));
    free(stopped);
}

static void each_idea_is_told_apart(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"", "e2", "step"},
        {"", "d1", "tempo"},
        {"e2 e8 e3 e7 e4 e6 e5", "e4", "jump"},
        {"e2 e8 e3 e7 e4 e6 e5", "d6", "tempo"},
        {"e2 e2h", "d2", "step"},
        {"e2 e2h a8h c2h a6h g2h", "f2", "fork"},
        {"e2 e8 e3 e7 e4 e6 e5 e4", "e3h", "wall"},
        {"", "a1h", "quiet_wall"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        struct game played;
        game_init(&played, MODE_CLASSIC, FORMAT_DUEL);
        assert_int_equal(notation_play(&played, CASES[i][0], strlen(CASES[i][0])), MOVE_LEGAL);
        enum puzzle_idea idea = puzzle_idea_of(&played.position, parsed(CASES[i][1]));
        assert_string_equal(puzzle_idea_name(idea), CASES[i][2]);
        game_free(&played);
    }
}

static void the_daily_shelf_is_served_first_and_takes_no_easy_puzzle(void **state)
{
    (void)state;
    struct stock_shortage lack = {{1, 1, 0, 1, 0, 0}};
    assert_int_equal(stock_place(&lack, 2), SHELF_NONE);
    assert_int_equal(stock_place(&lack, 1), 1);
    assert_int_equal(stock_place(&lack, 3), SHELF_DAILY);
    assert_false(stock_is_full(&lack));
    assert_int_equal(stock_place(&lack, 3), 3);
    assert_true(stock_is_full(&lack));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_idea_is_told_apart),
        cmocka_unit_test(the_daily_shelf_is_served_first_and_takes_no_easy_puzzle),
        cmocka_unit_test(a_seed_repeats_and_a_puzzle_survives_storage),
        cmocka_unit_test(a_stopped_solver_makes_nothing),
        cmocka_unit_test(shortcuts_agree_with_playing_everything_out),
        cmocka_unit_test(the_reference_confirms_puzzles_of_every_grade),
    };
    solver = puzzle_solver_new(NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(solver);
    return failed;
}
