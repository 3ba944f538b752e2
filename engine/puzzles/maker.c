#include "engine/puzzles/maker.h"

#include <string.h>

#include "engine/ai/splitmix.h"
#include "engine/puzzles/puzzle.h"
#include "engine/puzzles/solver.h"

static const struct {
    const char *name;
    int points;
} IDEAS[] = {
    [PUZZLE_IDEA_STEP] = {"step", 0},
    [PUZZLE_IDEA_JUMP] = {"jump", 0},
    [PUZZLE_IDEA_FORK] = {"fork", 1},
    [PUZZLE_IDEA_WALL] = {"wall", 2},
    [PUZZLE_IDEA_QUIET_WALL] = {"quiet_wall", 4},
    [PUZZLE_IDEA_TEMPO] = {"tempo", 5},
};

enum {
    POINTS_PER_SPARE_WALL = 2,
    DECOYS_MAX = 4,
};

/* The least points of each grade above the first. */
static const int THRESHOLDS[PUZZLE_GRADES - 1] = {8, 11, 13, 15};

static int find_option(const struct puzzle_option *options, struct move legal)
{
    int index = 0;
    while (!move_equal(options[index].move, legal)) {
        index++;
    }
    return index;
}

enum puzzle_idea puzzle_idea_of(const struct position *position, struct move legal)
{
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    int count = puzzle_options(position, options);
    int own = find_option(options, legal);
    if (legal.kind == MOVE_KIND_WALL) {
        return options[own].lead == options[0].lead ? PUZZLE_IDEA_WALL : PUZZLE_IDEA_QUIET_WALL;
    }

    int as_good = 0;
    for (int i = 0; i < count; i++) {
        if (options[i].move.kind == MOVE_KIND_PAWN && options[i].lead > options[own].lead) {
            return PUZZLE_IDEA_TEMPO;
        }
        as_good += options[i].move.kind == MOVE_KIND_PAWN && options[i].lead == options[own].lead;
    }
    int lead = position_distance(position, 1 - position->turn) -
               position_distance(position, position->turn);
    if (options[own].lead > lead + 1) {
        return PUZZLE_IDEA_JUMP;
    }
    return as_good > 1 ? PUZZLE_IDEA_FORK : PUZZLE_IDEA_STEP;
}

const char *puzzle_idea_name(enum puzzle_idea idea)
{
    return IDEAS[idea].name;
}

enum puzzle_idea puzzle_key_idea(const struct puzzle *puzzle)
{
    struct position start = puzzle_position(puzzle, &(struct puzzle_attempt){0});
    return puzzle_idea_of(&start, puzzle->answers[0].move);
}

/* The wrong first moves that look at least as good as the right one. */
static int count_decoys(const struct position *start, struct move key)
{
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    int count = puzzle_options(start, options);
    int own = find_option(options, key);
    int decoys = own;
    while (decoys + 1 < count && options[decoys + 1].lead == options[own].lead) {
        decoys++;
    }
    return decoys < DECOYS_MAX ? decoys : DECOYS_MAX;
}

static int puzzle_grade(const struct puzzle *puzzle)
{
    struct puzzle_attempt solution = puzzle_solution(puzzle);
    struct position position = puzzle_position(puzzle, &(struct puzzle_attempt){0});
    int points = puzzle->win_in + count_decoys(&position, solution.moves[0]) +
                 POINTS_PER_SPARE_WALL * position_walls_left(&position, 1 - position.turn);
    for (int i = 0; i < solution.count; i++) {
        enum puzzle_idea idea =
            i % 2 == 0 ? puzzle_idea_of(&position, solution.moves[i]) : PUZZLE_IDEA_STEP;
        /* After the first move, either way at a fork is usually right. */
        points += i == 0 || idea != PUZZLE_IDEA_FORK ? IDEAS[idea].points : 0;
        position_play(&position, solution.moves[i]);
    }
    int grade = 1;
    while (grade < PUZZLE_GRADES && points >= THRESHOLDS[grade - 1]) {
        grade++;
    }
    return grade;
}

/* Decides whether a position is a puzzle, and works out its answers. */

/* A position in which the player is to move, and needs exactly `moves`. */
struct stage {
    struct position position;
    int moves;
};

struct stages {
    int count;
    struct stage list[PUZZLE_ANSWERS_MAX + 1];
};

static struct position after(struct position position, struct move move)
{
    position_play(&position, move);
    return position;
}

/* Finds the move that does not lose, if there is just one. */
static bool find_key(struct puzzle_solver *solver, const struct position *start, struct move *key)
{
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    int count = puzzle_options(start, options);
    int spared = 0;
    for (int i = 0; i < count && spared < 2 && !puzzle_solver_gave_up(solver); i++) {
        struct position next = after(*start, options[i].move);
        if (!puzzle_solver_wins(solver, &next, next.turn, PUZZLE_LOSS_IN_MAX)) {
            *key = options[i].move;
            spared++;
        }
    }
    return spared == 1;
}

/* The winner needs all of `moves`, so some reply holds out that long. Of those that do, this is
 * the one that looks best. */
static struct move stubborn_reply(struct puzzle_solver *solver, const struct position *position,
                                  int moves)
{
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    int count = puzzle_options(position, options);
    int chosen = 0;
    for (; chosen < count - 1; chosen++) {
        struct position next = after(*position, options[chosen].move);
        if (!puzzle_solver_wins(solver, &next, next.turn, moves - 1)) {
            break;
        }
    }
    return options[chosen].move;
}

static bool is_same(const struct position *a, const struct position *b)
{
    return memcmp(&a->walls, &b->walls, sizeof a->walls) == 0 &&
           memcmp(a->seats, b->seats, sizeof a->seats) == 0;
}

static uint8_t number_stage(struct stages *stages, struct stage stage)
{
    int number = 0;
    while (number < stages->count && !is_same(&stages->list[number].position, &stage.position)) {
        number++;
    }
    if (number == stages->count) {
        stages->list[stages->count++] = stage;
    }
    return (uint8_t)number;
}

/* False if there is no room. */
static bool add_answer(struct puzzle_solver *solver, struct puzzle *puzzle, struct stages *stages,
                       int from, struct move move)
{
    if (puzzle->answer_count == PUZZLE_ANSWERS_MAX) {
        return false;
    }
    struct puzzle_answer answer = {(uint8_t)from, move, move_skip(), 0};
    struct position next = after(stages->list[from].position, move);
    if (position_arrived(&next) == SEAT_NONE) {
        int moves = stages->list[from].moves - 1;
        answer.reply = stubborn_reply(solver, &next, moves);
        answer.to = number_stage(stages, (struct stage){after(next, answer.reply), moves});
    }
    puzzle->answers[puzzle->answer_count++] = answer;
    return true;
}

static bool add_answers(struct puzzle_solver *solver, struct puzzle *puzzle, struct stages *stages,
                        int from)
{
    const struct stage *stage = &stages->list[from];
    struct puzzle_option options[PUZZLE_OPTIONS_MAX];
    int count = puzzle_options(&stage->position, options);
    for (int i = 0; i < count; i++) {
        struct position next = after(stage->position, options[i].move);
        bool keeps = puzzle_solver_wins(solver, &next, stage->position.turn, stage->moves - 1);
        if (puzzle_solver_gave_up(solver) ||
            (keeps && !add_answer(solver, puzzle, stages, from, options[i].move))) {
            return false;
        }
    }
    return true;
}

/* Fills in `win_in` and the answers, for the position after the puzzle's line. False if that is no
 * puzzle, or if the proof takes more than the solver is allowed. */
static bool puzzle_prove(struct puzzle_solver *solver, struct puzzle *puzzle)
{
    struct position start = puzzle_position(puzzle, &(struct puzzle_attempt){0});
    struct move key = {0};
    if (!find_key(solver, &start, &key)) {
        return false;
    }
    struct position next = after(start, key);
    puzzle->win_in = 1;
    while (!puzzle_solver_wins(solver, &next, start.turn, puzzle->win_in - 1)) {
        if (++puzzle->win_in > PUZZLE_WIN_IN_MAX) {
            return false;
        }
    }
    if (puzzle->win_in < PUZZLE_WIN_IN_MIN || puzzle_solver_gave_up(solver)) {
        return false;
    }

    struct stages stages = {1, {{start, puzzle->win_in}}};
    puzzle->answer_count = 0;
    bool whole = add_answer(solver, puzzle, &stages, 0, key);
    for (int from = 1; whole && from < stages.count; from++) {
        whole = add_answers(solver, puzzle, &stages, from);
    }
    return whole && !puzzle_solver_gave_up(solver);
}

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
static struct move pick(uint64_t *rng, const struct position *position, enum move_kind kind,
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
        if (options[i].move.kind == kind && splitmix_below(rng, ++seen) == 0) {
            chosen = options[i].move;
        }
    }
    return chosen;
}

/* A casual player, who builds most when behind, and holds `reserve` walls back. Every step gains
 * ground, so no position comes twice, and the past of a puzzle cannot draw it. */
static struct move choose(uint64_t *rng, const struct position *position, int ply, int reserve)
{
    int lead = lead_of(position);
    bool builds = ply >= OPENING_PLIES && position_walls_left(position, position->turn) > reserve &&
                  splitmix_below(rng, 100) < (lead < 0 ? 85 : 55);
    struct move move = move_skip();
    if (builds) {
        move = pick(rng, position, MOVE_KIND_WALL, lead < 0 ? 2 : WALL_CHOICES);
    }
    return move.kind != MOVE_KIND_SKIP ? move : pick(rng, position, MOVE_KIND_PAWN, 2);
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
