#include "engine/ai/endgame.h"

#include "engine/board.h"

static int state_of(int turn, int mover, int waiter)
{
    return (turn * BOARD_SQUARES + mover) * BOARD_SQUARES + waiter;
}

/* Queues the states in which the waiter has just arrived. Returns how many. */
static int begin(struct endgame *endgame, const struct passages *passages, const __uint128_t *near)
{
    int queued = 0;
    for (int row = 0; row < DUEL_SEATS * BOARD_SQUARES; row++) {
        int turn = row / BOARD_SQUARES;
        int mover = row % BOARD_SQUARES;
        int steps = squares_count(near[mover]);
        for (int waiter = 0; waiter < BOARD_SQUARES; waiter++) {
            int state = state_of(turn, mover, waiter);
            endgame->plies[state] = ENDGAME_ENDLESS;
            endgame->undecided[state] = 0;
            if (mover == waiter || squares_have(duel_goals(turn), mover)) {
                continue;
            }
            if (squares_have(duel_goals(!turn), waiter)) {
                endgame->plies[state] = 0;
                endgame->queue[queued++] = (uint16_t)state;
            } else if (squares_have(near[mover], waiter)) {
                endgame->undecided[state] =
                    (uint8_t)squares_count(duel_targets(passages, mover, waiter));
            } else {
                endgame->undecided[state] = (uint8_t)steps;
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
        int jumper = squares_first(jumpers);
        from |=
            squares_have(duel_targets(passages, jumper, other), square) ? squares_of(jumper) : 0;
    }
    return from;
}

void endgame_solve(struct endgame *endgame, const struct passages *passages)
{
    __uint128_t near[BOARD_SQUARES];
    for (int square = 0; square < BOARD_SQUARES; square++) {
        near[square] = board_spread(passages, squares_of(square)) & ~squares_of(square);
    }
    int queued = begin(endgame, passages, near);
    for (int next = 0; next < queued; next++) {
        int state = endgame->queue[next];
        int turn = state / (BOARD_SQUARES * BOARD_SQUARES);
        int mover = state / BOARD_SQUARES % BOARD_SQUARES;
        bool lost = endgame->plies[state] % 2 == 0;
        __uint128_t from = origins(passages, near, state % BOARD_SQUARES, mover);
        for (; from != 0; from &= from - 1) {
            int earlier = state_of(!turn, squares_first(from), mover);
            if (endgame->undecided[earlier] > 0 && (lost || --endgame->undecided[earlier] == 0)) {
                endgame->undecided[earlier] = 0;
                endgame->plies[earlier] = (int16_t)(endgame->plies[state] + 1);
                endgame->queue[queued++] = (uint16_t)earlier;
            }
        }
    }
}

int endgame_plies(const struct endgame *endgame, const struct duel *duel)
{
    return endgame
        ->plies[state_of(duel->turn, duel->square[duel->turn], duel->square[!duel->turn])];
}

/* Only the order matters. A loser runs on, since a rival may err and stalling would not make it. */
static int worth_of(const struct endgame *endgame, const struct game *game, int square)
{
    struct position next = game->position;
    position_play(&next, move_pawn(square));
    struct duel duel = duel_of(&next);
    int plies = endgame_plies(endgame, &duel);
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

struct move endgame_choose(struct endgame *endgame, const struct game *game)
{
    struct duel duel = duel_of(&game->position);
    endgame_solve(endgame, &duel.passages);
    int best = 0;
    int best_worth = INT32_MIN;
    __uint128_t rest =
        duel_targets(&duel.passages, duel.square[duel.turn], duel.square[!duel.turn]);
    for (; rest != 0; rest &= rest - 1) {
        int square = squares_first(rest);
        int worth = worth_of(endgame, game, square);
        best = worth > best_worth ? square : best;
        best_worth = worth > best_worth ? worth : best_worth;
    }
    return move_pawn(best);
}
