#include "tests/sim/players/moves.h"

#include <limits.h>
#include <stddef.h>

struct move moves_advance(const struct game *game)
{
    enum {
        ROW = BOARD_SIZE
    };
    static const int HOPS[] = {ROW, -ROW, 1,       -1,      2 * ROW,  -2 * ROW,
                               2,   -2,   ROW + 1, ROW - 1, -ROW + 1, -ROW - 1};
    int seat = game_turn(game);
    struct move best = move_skip();
    int shortest = INT_MAX;
    for (size_t i = 0; i < sizeof HOPS / sizeof HOPS[0]; i++) {
        int square = game->position.seats[seat].square + HOPS[i];
        if (square < 0 || square >= BOARD_SQUARES ||
            game_check(game, move_pawn(square)) != MOVE_LEGAL) {
            continue;
        }
        struct position next = game->position;
        position_play(&next, move_pawn(square));
        int distance = position_distance(&next, seat);
        if (distance < shortest) {
            shortest = distance;
            best = move_pawn(square);
        }
    }
    return best;
}

struct move moves_shuffle(const struct game *game)
{
    int square = game->position.seats[game_turn(game)].square;
    struct move step =
        move_pawn(square % BOARD_SIZE % 2 == 1 ? square - 1 : (square + 1) % BOARD_SQUARES);
    return game_check(game, step) == MOVE_LEGAL ? step : moves_advance(game);
}

int moves_placed_wall(const struct game *game, struct rng *rng)
{
    struct move walls[WALLS_MAX];
    int count = position_walls(&game->position, walls);
    return count > 0 ? walls[rng_below(rng, count)].at : 0;
}

struct move moves_special(const struct game *game, struct rng *rng)
{
    int wall = moves_placed_wall(game, rng);
    return game->position.mode == MODE_SHIFTING ? move_shift(wall, rng_below(rng, BOARD_WALLS))
                                                : move_smash(wall);
}
