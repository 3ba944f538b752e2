#include "engine/ai/endgame.h"

#include "engine/ai/path_cuts.h"

static int state_of(int turn, int mover, int waiter)
{
    return (turn * BOARD_SQUARES + mover) * BOARD_SQUARES + waiter;
}

/* Queues the states in which the waiter has just arrived. Returns how many. */
static int begin(struct endgame *race, const struct passages *passages, const __uint128_t *near)
{
    int queued = 0;
    for (int row = 0; row < DUEL_SEATS * BOARD_SQUARES; row++) {
        int turn = row / BOARD_SQUARES;
        int mover = row % BOARD_SQUARES;
        int steps = squares_count(near[mover]);
        for (int waiter = 0; waiter < BOARD_SQUARES; waiter++) {
            int state = state_of(turn, mover, waiter);
            race->plies[state] = ENDGAME_ENDLESS;
            race->undecided[state] = 0;
            if (mover == waiter || squares_have(duel_goals(turn), mover)) {
                continue;
            }
            if (squares_have(duel_goals(!turn), waiter)) {
                race->plies[state] = 0;
                race->queue[queued++] = (uint16_t)state;
            } else if (squares_have(near[mover], waiter)) {
                race->undecided[state] =
                    (uint8_t)squares_count(duel_targets(passages, mover, waiter));
            } else {
                race->undecided[state] = (uint8_t)steps;
            }
        }
    }
    return queued;
}

/* Where a pawn on `square` may have come from. */
static __uint128_t origins(const struct passages *passages, const __uint128_t *near, int square,
                           int other)
{
    __uint128_t from = near[square] & ~squares_of(other);
    __uint128_t jumpers = squares_have(near[other], square) ? near[other] : 0;
    for (; jumpers != 0; jumpers &= jumpers - 1) {
        int jumper = path_cuts_first_square(jumpers);
        from |=
            squares_have(duel_targets(passages, jumper, other), square) ? squares_of(jumper) : 0;
    }
    return from;
}

void endgame_solve(struct endgame *race, const struct passages *passages)
{
    __uint128_t near[BOARD_SQUARES];
    for (int square = 0; square < BOARD_SQUARES; square++) {
        near[square] = board_spread(passages, squares_of(square)) & ~squares_of(square);
    }
    int queued = begin(race, passages, near);
    for (int next = 0; next < queued; next++) {
        int state = race->queue[next];
        int turn = state / (BOARD_SQUARES * BOARD_SQUARES);
        int mover = state / BOARD_SQUARES % BOARD_SQUARES;
        bool lost = race->plies[state] % 2 == 0;
        __uint128_t from = origins(passages, near, state % BOARD_SQUARES, mover);
        for (; from != 0; from &= from - 1) {
            int earlier = state_of(!turn, path_cuts_first_square(from), mover);
            if (race->undecided[earlier] > 0 && (lost || --race->undecided[earlier] == 0)) {
                race->undecided[earlier] = 0;
                race->plies[earlier] = (int16_t)(race->plies[state] + 1);
                race->queue[queued++] = (uint16_t)earlier;
            }
        }
    }
}

int endgame_plies(const struct endgame *race, const struct duel *duel)
{
    return race->plies[state_of(duel->turn, duel->square[duel->turn], duel->square[!duel->turn])];
}

/* Only the order matters. A loser runs on, since a rival may err and stalling would not make it. */
static int worth_of(const struct endgame *race, const struct game *game, int square)
{
    struct position next = game->position;
    position_play(&next, move_pawn(square));
    struct duel duel = duel_of(&next);
    int plies = endgame_plies(race, &duel);
    int steps = position_distance(&next, game->position.turn);
    int occurrences = game_occurrences(game, &next);
    if (plies == ENDGAME_ENDLESS || occurrences + 1 >= GAME_OCCURRENCES_MAX) {
        return -steps;
    }
    if (plies % 2 == 0) {
        return (ENDGAME_STATES - plies) * BOARD_SQUARES - steps;
    }
    return plies - (steps + 2) * ENDGAME_STATES;
}

struct move endgame_choose(struct endgame *race, const struct game *game)
{
    struct duel duel = duel_of(&game->position);
    endgame_solve(race, &duel.passages);
    int best = 0;
    int best_worth = INT32_MIN;
    __uint128_t rest =
        duel_targets(&duel.passages, duel.square[duel.turn], duel.square[!duel.turn]);
    for (; rest != 0; rest &= rest - 1) {
        int square = path_cuts_first_square(rest);
        int worth = worth_of(race, game, square);
        best = worth > best_worth ? square : best;
        best_worth = worth > best_worth ? worth : best_worth;
    }
    return move_pawn(best);
}
