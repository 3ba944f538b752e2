/* Seeded random games in every mode and format, in which the engine and the reference judge every
 * possible move. */
#include "tests/unit/engine/script.h"

#include <stdlib.h>
#include <string.h>

#include "engine/visibility.h"
#include "tests/unit/engine/reference.h"

enum {
    PLIES_PER_VARIANT = 800,
    PLIES_PER_SHIFTING_VARIANT = 300, /* where a position has ten times the moves */
    ELIMINATION_ODDS = 80,
};

/* Uniform play rarely brings pawns together or repeats itself, so games take turns at these. */
enum style {
    UNIFORM,
    RACING,
    PACING,
    CROWDING,
    CORNERING,
    STYLES
};

/* What the games must come across, or their agreement says little. */
enum rarity {
    SIDE_JUMP,
    SKIP,
    PICK_UP,
    SEALED_WHEN_OUT,
    OUT_IN_TURN,
    OUT_OF_TURN,
    REPETITION_WITH_ONE_OUT,
    RARITIES
};

struct trial {
    struct game game;
    struct reference reference;
    unsigned short random[3];
    struct move earlier[SEATS_MAX]; /* where each pawn last came from */
    unsigned refusals;              /* this and the next two: a bit for each that was met */
    unsigned ends;
    unsigned rarities;
};

/* Returns 1 for a legal move, which must be in the sorted list, and else 0. */
static int compare_verdict(struct trial *trial, struct move move, const struct move *legal,
                           int count)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    enum move_refusal refusal = game_check(&trial->game, move);
    assert_string_equal(move_refusal_code(refusal), reference_check(&trial->reference, text));
    enum move_refusal told = visibility_check(&trial->game, move);
    if (refusal == MOVE_LEGAL) {
        assert_int_equal(told, MOVE_LEGAL);
        assert_non_null(bsearch(&move, legal, (size_t)count, sizeof move, move_compare));
    } else {
        assert_string_equal(move_refusal_code(told), reference_tell(&trial->reference, text));
    }
    trial->refusals |= 1U << refusal | 1U << told;
    return refusal == MOVE_LEGAL;
}

static void assert_sorted(const struct move *moves, int count)
{
    char texts[2][MOVE_TEXT_SIZE] = {"", ""};
    for (int i = 0; i < count; i++) {
        move_format(moves[i], texts[i % 2]);
        assert_true(strcmp(texts[(i + 1) % 2], texts[i % 2]) < 0);
    }
}

/* Of the shifts that lift no wall, or are in the wrong mode, one destination stands for all. */
static int compare_moves(struct trial *trial, struct move legal[MOVES_MAX])
{
    const struct position *position = &trial->game.position;
    int count = game_legal_moves(&trial->game, legal);
    assert_sorted(legal, count);
    int found = compare_verdict(trial, move_skip(), legal, count);
    for (int square = 0; square < BOARD_SQUARES; square++) {
        found += compare_verdict(trial, move_pawn(square), legal, count);
    }
    for (int wall = 0; wall < BOARD_WALLS; wall++) {
        found += compare_verdict(trial, move_wall(wall), legal, count);
        found += compare_verdict(trial, move_smash(wall), legal, count);
        bool may_lift = position->mode == MODE_SHIFTING && walls_have(position->walls, wall);
        for (int to = 0; to < (may_lift ? BOARD_WALLS : 1); to++) {
            found += compare_verdict(trial, move_shift(wall, to), legal, count);
        }
    }
    assert_int_equal(found, count);
    return count;
}

static void compare_view(const struct trial *trial, int seat)
{
    struct position seen = visibility_of(&trial->game.position, seat);
    for (int wall = 0; wall < BOARD_WALLS; wall++) {
        char text[MOVE_TEXT_SIZE];
        move_format(move_wall(wall), text);
        int x = text[0] - 'a';
        int y = text[1] - '1';
        bool stands = trial->reference.now.walls[x][y] == text[2];
        bool shows = stands && reference_sees(&trial->reference, seat, x, y);
        assert_int_equal(walls_have(trial->game.position.walls, wall), stands);
        assert_int_equal(walls_have(seen.walls, wall), shows);
        assert_true(!stands ||
                    visibility_shows(&trial->game.position, seat, move_wall(wall)) == shows);
    }
}

static void compare_seat(struct trial *trial, int seat)
{
    const struct position *position = &trial->game.position;
    const struct reference *reference = &trial->reference;
    struct reference_point pawn = reference->now.pawns[seat];
    int distance = position_distance(position, seat);
    assert_int_equal(distance == BOARD_NO_ROUTE ? -1 : distance,
                     reference_distance(reference, seat));
    assert_int_equal(position_pawn(position, seat).at, pawn.y * BOARD_SIZE + pawn.x);
    assert_int_equal(position_walls_left(position, seat), reference->now.stocks[seat]);
    assert_int_equal(position_is_in(position, seat), !reference->now.out[seat]);
    assert_int_equal(position->seats[seat].has_flag, reference->now.flags[seat]);
    assert_int_equal(trial->game.result.winners >> seat & 1, reference_has_won(reference, seat));
    trial->rarities |= (unsigned)(distance == BOARD_NO_ROUTE) << SEALED_WHEN_OUT |
                       (unsigned)reference->now.flags[seat] << PICK_UP;

    bool may_quit = game_turn(&trial->game) != SEAT_NONE && position_is_in(position, seat);
    for (int other = 0; may_quit && other < reference->seats; other++) {
        assert_int_equal(game_winners_without(&trial->game, seat) >> other & 1,
                         reference_wins_without(reference, other, seat));
    }
}

static void compare_state(struct trial *trial)
{
    static const char *const ends[] = {"playing", "goal", "repetition", "no_moves", "move_cap"};
    assert_string_equal(ends[trial->game.result.end], trial->reference.end);
    assert_int_equal(trial->game.position.turn, trial->reference.now.turn);
    assert_int_equal(trial->game.ply, trial->reference.ply);
    compare_view(trial, SEAT_NONE);
    for (int seat = 0; seat < trial->reference.seats; seat++) {
        compare_seat(trial, seat);
        compare_view(trial, seat);
    }
}

static long steps_to(const struct position *position, int from, const char *square)
{
    struct passages passages = board_passages(position->walls);
    return board_distance(&passages, from, squares_of(script_move(square).at));
}

/* Lower is better. */
static long rate_step(const struct trial *trial, enum style style, struct move move)
{
    struct position next = trial->game.position;
    int seat = next.turn;
    position_play(&next, move);
    switch (style) {
    case RACING:
        return position_distance(&next, seat);
    case PACING:
        return !move_equal(move, trial->earlier[seat]);
    default:
        return steps_to(&next, move.at, style == CROWDING ? "d4" : "a1") +
               (position_arrived(&next) != SEAT_NONE ? 3 : 0);
    }
}

/* Whether the move changes the route of a seat that is out. */
static bool hinders_the_fallen(const struct position *position, struct move move)
{
    struct position next = *position;
    position_play(&next, move);
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (!position_is_in(position, seat) &&
            position_distance(&next, seat) != position_distance(position, seat)) {
            return true;
        }
    }
    return false;
}

static long rate(struct trial *trial, enum style style, struct move move, int count)
{
    long noise = nrand48(trial->random);
    if (style == UNIFORM) {
        return noise;
    }
    if (move.kind == MOVE_KIND_PAWN) {
        return noise % 16 + 10 * rate_step(trial, style, move);
    }
    if (style != PACING && hinders_the_fallen(&trial->game.position, move)) {
        return -2;
    }
    /* For a skip, they make a dead end to queue in, and spend their walls. */
    if (style == CORNERING && move_equal(move, script_move("a1v"))) {
        return -2;
    }
    long odds = style == CORNERING ? count / 2 + 1 : style == PACING ? 20L * count : 3L * count;
    return noise % odds == 0 ? -1 : 1000 + noise % 1000;
}

static struct move choose(struct trial *trial, enum style style, const struct move *legal,
                          int count)
{
    int best = 0;
    long best_rating = rate(trial, style, legal[0], count);
    for (int i = 1; i < count; i++) {
        long rating = rate(trial, style, legal[i], count);
        if (rating < best_rating) {
            best = i;
            best_rating = rating;
        }
    }
    return legal[best];
}

static void play_both(struct trial *trial, struct move move)
{
    int seat = game_turn(&trial->game);
    struct move from = position_pawn(&trial->game.position, seat);
    if (move.kind == MOVE_KIND_PAWN) {
        trial->earlier[seat] = from;
        bool aside = from.at % BOARD_SIZE != move.at % BOARD_SIZE &&
                     from.at / BOARD_SIZE != move.at / BOARD_SIZE;
        trial->rarities |= (unsigned)aside << SIDE_JUMP;
    }
    trial->rarities |= (unsigned)(move.kind == MOVE_KIND_SKIP) << SKIP;

    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    struct game_step step = game_peek(&trial->game, move);
    game_play(&trial->game, move);
    reference_play(&trial->reference, text);
    assert_int_equal(step.turn, game_turn(&trial->game));
    assert_int_equal(step.result.end, trial->game.result.end);
    assert_int_equal(step.result.winners, trial->game.result.winners);
}

static bool eliminate_by_chance(struct trial *trial)
{
    int seat = (int)(nrand48(trial->random) % trial->reference.seats);
    if (nrand48(trial->random) % ELIMINATION_ODDS != 0 ||
        !position_is_in(&trial->game.position, seat) ||
        game_winners_without(&trial->game, seat) != 0) {
        return false;
    }
    trial->rarities |= 1U << (seat == game_turn(&trial->game) ? OUT_IN_TURN : OUT_OF_TURN);
    game_eliminate(&trial->game, seat);
    reference_eliminate(&trial->reference, seat);
    return true;
}

/* Returns how many moves the game had. */
static int play_out(struct trial *trial, enum mode mode, enum format format, enum style style)
{
    struct game *game = &trial->game;
    game_init(game, mode, format);
    reference_init_variant(&trial->reference, mode_name(mode), format_name(format));
    struct move legal[MOVES_MAX];
    for (int count = compare_moves(trial, legal); count > 0; count = compare_moves(trial, legal)) {
        assert_int_equal(position_count_moves(&game->position), count);
        assert_int_equal(game_must_skip(game), move_equal(legal[0], move_skip()));
        if (!eliminate_by_chance(trial)) {
            /* A game that drags on turns into a race. */
            play_both(trial, choose(trial, game->ply < 120 ? style : RACING, legal, count));
        }
        compare_state(trial);
    }
    bool one_out = __builtin_popcount(game->position.still_in) < game->position.seat_count;
    trial->rarities |= (unsigned)(one_out && game->result.end == GAME_REPETITION)
                       << REPETITION_WITH_ONE_OUT;
    trial->ends |= 1U << game->result.end;
    game_free(game);
    return game->ply;
}

static unsigned refusals_of(enum mode mode)
{
    static const unsigned own[MODE_COUNT] = {
        [MODE_FOG] = 1U << MOVE_WALL_BLOCKED,
        [MODE_HAMMER] = 1U << MOVE_NO_SMASHES_LEFT | 1U << MOVE_NO_SUCH_WALL,
        [MODE_SHIFTING] = 1U << MOVE_NO_SHIFTS_LEFT | 1U << MOVE_NO_SUCH_WALL |
                          1U << MOVE_NOT_YOUR_WALL | 1U << MOVE_SAME_PLACE,
    };
    return own[mode] | 1U << MOVE_LEGAL | 1U << MOVE_NOT_PLAYING | 1U << MOVE_WRONG_MODE |
           1U << MOVE_CANNOT_PASS | 1U << MOVE_UNREACHABLE | 1U << MOVE_NO_WALLS_LEFT |
           1U << MOVE_WALL_OVERLAPS | 1U << MOVE_WALL_CROSSES | 1U << MOVE_WALL_SEALS;
}

static void play_variant(struct trial *trial, enum mode mode, enum format format)
{
    int budget = mode == MODE_SHIFTING ? PLIES_PER_SHIFTING_VARIANT : PLIES_PER_VARIANT;
    int games = 0;
    trial->refusals = trial->ends = 0;
    for (int plies = 0; plies < budget || games < STYLES; games++) {
        plies += play_out(trial, mode, format, (enum style)(games % STYLES));
    }
    print_message("%s %s: %d games\n", mode_name(mode), format_name(format), games);
    assert_int_equal(trial->refusals, refusals_of(mode));
    assert_int_equal(trial->ends, 1U << GAME_GOAL | 1U << GAME_REPETITION);
}

static void every_mode_and_format_agrees(void **state)
{
    (void)state;
    static struct trial trial = {.random = {2026}};
    int variants = 0;
    for (enum mode mode = MODE_CLASSIC; mode <= MODE_SHIFTING; mode++) {
        for (enum format format = FORMAT_DUEL; format <= FORMAT_FOUR; format++) {
            if (variant_exists(mode, format)) {
                play_variant(&trial, mode, format);
                variants++;
            }
        }
    }
    assert_int_equal(variants, 14);
    assert_int_equal(trial.rarities, (1U << RARITIES) - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mode_and_format_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
