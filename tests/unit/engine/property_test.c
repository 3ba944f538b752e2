/* Seeded random games, in which the engine and the reference judge every possible move. */
#include "tests/unit/engine/script.h"

#include <stdlib.h>
#include <string.h>

#include "tests/unit/engine/reference.h"

enum {
    DUELS = 60,
    FOUR_PAWN_GAMES = 20,
    CANDIDATES = 1 + 81 + 128
};

/* Uniform play rarely brings pawns together or repeats itself, so games take turns at these. */
enum style {
    UNIFORM,
    WANDERING,
    CROWDING,
    RACING,
    STYLES
};

struct trial {
    struct game game;
    struct reference reference;
    unsigned short random[3];
    char candidates[CANDIDATES][MOVE_TEXT_SIZE]; /* sorted */
    unsigned refusals_seen;
    unsigned ends_seen;
};

static int compare_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static int set_up(void **state)
{
    struct trial *trial = calloc(1, sizeof *trial);
    if (trial == NULL) {
        return -1;
    }
    trial->random[0] = 2026;
    trial->candidates[0][0] = '-';
    for (int i = 0; i < 81; i++) {
        move_format(move_pawn(i), trial->candidates[1 + i]);
    }
    for (int i = 0; i < 128; i++) {
        move_format(move_wall(i), trial->candidates[1 + 81 + i]);
    }
    qsort(trial->candidates, CANDIDATES, MOVE_TEXT_SIZE, compare_text);
    *state = trial;
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

static int compare_moves(struct trial *trial, struct move legal[MOVES_MAX])
{
    int count = game_legal_moves(&trial->game, legal);
    int matched = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        struct move move = script_move(trial->candidates[i]);
        enum move_refusal refusal = game_check(&trial->game, move);
        assert_string_equal(move_refusal_code(refusal),
                            reference_check(&trial->reference, trial->candidates[i]));
        trial->refusals_seen |= 1U << refusal;
        if (refusal == MOVE_LEGAL) {
            assert_true(matched < count && move_equal(legal[matched], move));
            matched++;
        }
    }
    assert_int_equal(matched, count);
    return count;
}

static void compare_state(const struct trial *trial)
{
    static const char *const ends[] = {"playing", "goal", "repetition", "no_moves", "move_cap"};
    const struct game *game = &trial->game;
    const struct reference *reference = &trial->reference;
    assert_string_equal(ends[game->result.end], reference->end);
    assert_int_equal(game->result.winners, reference->winner < 0 ? 0 : 1U << reference->winner);
    assert_int_equal(game->position.turn, reference->now.turn);
    for (int seat = 0; seat < reference->seats; seat++) {
        assert_int_equal(position_distance(&game->position, seat),
                         reference_distance(reference, seat));
        assert_int_equal(position_walls_left(&game->position, seat), reference->now.stocks[seat]);
    }
}

/* Lower is better. */
static long rate(struct trial *trial, enum style style, struct move move)
{
    long noise = nrand48(trial->random);
    if (style == UNIFORM) {
        return noise;
    }
    if (move.kind != MOVE_KIND_PAWN) {
        return noise % 400 == 0 ? -1 : 1000 + noise % 1000;
    }
    struct position next = trial->game.position;
    position_play(&next, move);
    long to_goal = position_distance(&next, trial->game.position.turn);
    long to_centre = abs(move.at % 9 - 4) + abs(move.at / 9 - 4);
    return noise % 16 + 10 * (style == RACING ? to_goal : style == CROWDING ? to_centre : 0);
}

static struct move choose(struct trial *trial, enum style style, const struct move *legal,
                          int count)
{
    int best = 0;
    long best_rating = rate(trial, style, legal[0]);
    for (int i = 1; i < count; i++) {
        long rating = rate(trial, style, legal[i]);
        if (rating < best_rating) {
            best = i;
            best_rating = rating;
        }
    }
    return legal[best];
}

static void play_both(struct trial *trial, struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    struct game_step step = game_peek(&trial->game, move);
    game_play(&trial->game, move);
    reference_play(&trial->reference, text);
    assert_int_equal(step.turn, game_turn(&trial->game));
    assert_int_equal(step.result.end, trial->game.result.end);
    assert_int_equal(step.result.winners, trial->game.result.winners);
    compare_state(trial);
}

/* No format has four seats yet, so those games stop short of naming a winner. */
static bool ends_four_pawn_game(const struct trial *trial, struct move move)
{
    struct position next = trial->game.position;
    position_play(&next, move);
    return next.seat_count == SEATS_MAX && position_arrived(&next) != SEAT_NONE;
}

static void play_out(struct trial *trial, enum style style)
{
    struct move legal[MOVES_MAX];
    for (int count = compare_moves(trial, legal); count > 0; count = compare_moves(trial, legal)) {
        assert_int_equal(position_count_moves(&trial->game.position), count);
        assert_int_equal(game_must_skip(&trial->game), move_equal(legal[0], move_skip()));
        struct move move = choose(trial, style, legal, count);
        if (ends_four_pawn_game(trial, move)) {
            break;
        }
        play_both(trial, move);
    }
    trial->ends_seen |= 1U << trial->game.result.end;
    game_free(&trial->game);
}

static void duels_agree(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < DUELS; i++) {
        trial->game = script_duel("");
        reference_init(&trial->reference, 2);
        play_out(trial, (enum style)(i % STYLES));
    }
    unsigned every_refusal = (1U << (MOVE_WALL_SEALS + 1)) - 1;
    assert_int_equal(trial->refusals_seen | 1U << MOVE_BAD | 1U << MOVE_WRONG_MODE, every_refusal);
    assert_true(trial->ends_seen & 1U << GAME_GOAL);
    assert_true(trial->ends_seen & 1U << GAME_REPETITION);
}

static void four_pawns_agree(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < FOUR_PAWN_GAMES; i++) {
        trial->game = script_four_pawns();
        reference_init(&trial->reference, 4);
        play_out(trial, (enum style)(i % STYLES));
    }
    assert_true(trial->refusals_seen & 1U << MOVE_WALL_SEALS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(duels_agree, set_up, tear_down),
        cmocka_unit_test_setup_teardown(four_pawns_agree, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
