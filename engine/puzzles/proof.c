#include "engine/puzzles/proof.h"

#include <string.h>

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

bool puzzle_prove(struct puzzle_solver *solver, struct puzzle *puzzle)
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
