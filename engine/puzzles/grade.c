#include "engine/puzzles/grade.h"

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

int puzzle_grade(const struct puzzle *puzzle)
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
