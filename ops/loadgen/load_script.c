#include "ops/loadgen/load_script.h"

#include <stdlib.h>

#include "engine/game.h"

enum {
    PLIES_AT_FULL_SHARE = WALLS_MAX * 10 / 3
};

/* A move that does not end the game, of the wanted kind if there is one. */
static bool choose(const struct game *game, enum move_kind wanted, unsigned *seed,
                   struct move *chosen)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    bool found = false;
    while (count > 0) {
        int index = rand_r(seed) % count;
        struct move move = moves[index];
        moves[index] = moves[--count];
        if ((!found || move.kind == wanted) && move.kind != MOVE_KIND_SKIP &&
            game_peek(game, move).turn != SEAT_NONE) {
            *chosen = move;
            found = true;
            if (move.kind == wanted) {
                break;
            }
        }
    }
    return found;
}

/* False if the players wander into a corner from which every move ends the game. */
static bool try_writing(struct load_script *script, unsigned *seed, int plies)
{
    int spread = plies > PLIES_AT_FULL_SHARE ? plies : PLIES_AT_FULL_SHARE;
    struct game game;
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    while (game.ply < SCRIPT_PLIES) {
        enum move_kind wanted = rand_r(seed) % spread < WALLS_MAX ? MOVE_KIND_WALL : MOVE_KIND_PAWN;
        if (!choose(&game, wanted, seed, &script->moves[game.ply])) {
            break;
        }
        game_play(&game, script->moves[game.ply]);
    }
    bool whole = game.ply == SCRIPT_PLIES;
    game_free(&game);
    return whole;
}

void script_write(struct load_script *script, unsigned seed, int plies)
{
    while (!try_writing(script, &seed, plies)) {
    }
}
