#include "engine/puzzles/maker.h"

#include "engine/ai/splitmix.h"
#include "engine/puzzles/grade.h"
#include "engine/puzzles/proof.h"

enum {
    OPENING_PLIES = 4,
    WALL_CHOICES = 6,
    /* Each wall in hand multiplies a proof by the places where it could go. */
    STOCKS_MAX = 3,
    BEHIND_MAX = 5,
    AHEAD_MAX = 3,
    POSITIONS_PER_PROOF = 30000,
    BARE_DISTANCE_MAX = 6, /* a long race with no wall to place is only counting */
    PROOFS_PER_GAME = 16,
};

/* The walls that each seat keeps for the ending. */
static const int RESERVES[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, 1}, {1, 1}, {2, 1}, {1, 2}};

static int lead_of(const struct position *position)
{
    return position_distance(position, 1 - position->turn) -
           position_distance(position, position->turn);
}

/* One of the first `most` options of a kind that gain on `lead`, or a skip. */
static struct move pick(uint64_t *dice, const struct position *position, enum move_kind kind,
                        int most)
{
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    struct position own = *position;
    if (kind == MOVE_KIND_PAWN) {
        own.seats[own.turn].walls_left = 0;
    }
    int count = puzzle_options(&own, options);
    int lead = lead_of(position);
    int seen = 0;
    struct move chosen = move_skip();
    for (int i = 0; i < count && seen < most && options[i].lead > lead; i++) {
        if (options[i].move.kind == kind && splitmix_below(dice, ++seen) == 0) {
            chosen = options[i].move;
        }
    }
    return chosen;
}

/* A casual player, who builds most when behind, and holds `reserve` walls back. Every step gains
 * ground, so no position comes twice, and the past of a puzzle cannot draw it. */
static struct move choose(uint64_t *dice, const struct position *position, int ply, int reserve)
{
    int lead = lead_of(position);
    bool builds = ply >= OPENING_PLIES && position_walls_left(position, position->turn) > reserve &&
                  splitmix_below(dice, 100) < (lead < 0 ? 85 : 55);
    struct move move = move_skip();
    if (builds) {
        move = pick(dice, position, MOVE_KIND_WALL, lead < 0 ? 2 : WALL_CHOICES);
    }
    return move.kind != MOVE_KIND_SKIP ? move : pick(dice, position, MOVE_KIND_PAWN, 2);
}

/* A close race, near enough its end to be proved. */
static bool is_promising(const struct position *position)
{
    int own = position_walls_left(position, position->turn);
    int other = position_walls_left(position, 1 - position->turn);
    int distance = position_distance(position, position->turn);
    int lead = lead_of(position);
    return own + other <= STOCKS_MAX && distance > 1 &&
           distance <= (own > 0 ? PUZZLE_WIN_IN_MAX : BARE_DISTANCE_MAX) && lead >= -BEHIND_MAX &&
           lead <= AHEAD_MAX;
}

/* Whether walking on wins, which would make a dull puzzle. It is far cheaper than the proof. */
static bool is_a_walk(struct puzzle_solver *solver, const struct position *position,
                      struct move step)
{
    if (step.kind == MOVE_KIND_SKIP || puzzle_idea_of(position, step) != PUZZLE_IDEA_STEP) {
        return false;
    }
    struct position next = *position;
    position_play(&next, step);
    return !puzzle_solver_wins(solver, &next, next.turn, PUZZLE_LOSS_IN_MAX);
}

bool puzzle_make(struct puzzle_solver *solver, uint64_t seed, struct puzzle *puzzle)
{
    struct position position;
    position_init(&position, MODE_CLASSIC, FORMAT_DUEL);
    *puzzle = (struct puzzle){0};
    const int *reserves = RESERVES[splitmix_below(&seed, sizeof RESERVES / sizeof RESERVES[0])];
    for (int proofs = 0; proofs < PROOFS_PER_GAME;) {
        if (is_promising(&position)) {
            if (proofs++ == 0) {
                puzzle_solver_clear(solver);
            }
            puzzle_solver_allow(solver, POSITIONS_PER_PROOF);
            if (!is_a_walk(solver, &position, pick(&seed, &position, MOVE_KIND_PAWN, 1)) &&
                puzzle_prove(solver, puzzle) && puzzle_key_idea(puzzle) != PUZZLE_IDEA_STEP) {
                puzzle->grade = puzzle_grade(puzzle);
                return true;
            }
        }
        struct move move = choose(&seed, &position, puzzle->line_count, reserves[position.turn]);
        if (move.kind == MOVE_KIND_SKIP || puzzle->line_count == PUZZLE_LINE_MAX) {
            return false;
        }
        puzzle->line[puzzle->line_count++] = move;
        position_play(&position, move);
        if (position_arrived(&position) != SEAT_NONE) {
            return false;
        }
    }
    return false;
}
