#include "ops/loadgen/load_script.h"

#include <limits.h>
#include <stdlib.h>

#include "engine/game.h"

enum {
    PLIES_AT_FULL_SHARE = WALLS_MAX * 10 / 3,
    WHOLE_PLIES_MIN = 36,
    WHOLE_PLIES_MAX = 44,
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
    script->plies = game.ply;
    game_free(&game);
    return script->plies == SCRIPT_PLIES;
}

void script_write(struct load_script *script, unsigned seed, int plies)
{
    while (!try_writing(script, &seed, plies)) {
    }
}

/* The pawn's move that leaves it the shortest way. */
static struct move step_towards_goal(const struct game *game)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    struct move best = moves[0];
    int shortest = INT_MAX;
    for (int i = 0; i < count; i++) {
        struct position next = game->position;
        position_play(&next, moves[i]);
        int steps = position_distance(&next, game->position.turn);
        if (moves[i].kind == MOVE_KIND_PAWN && steps < shortest) {
            best = moves[i];
            shortest = steps;
        }
    }
    return best;
}

void script_write_whole(struct load_script *script, unsigned seed)
{
    bool won = false;
    while (!won || script->plies < WHOLE_PLIES_MIN) {
        struct game game;
        game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
        while (game_turn(&game) != SEAT_NONE && game.ply < WHOLE_PLIES_MAX) {
            struct move *move = &script->moves[game.ply];
            if (rand_r(&seed) % PLIES_AT_FULL_SHARE >= WALLS_MAX ||
                !choose(&game, MOVE_KIND_WALL, &seed, move)) {
                *move = step_towards_goal(&game);
            }
            game_play(&game, *move);
        }
        won = position_arrived(&game.position) != SEAT_NONE;
        script->plies = game.ply;
        game_free(&game);
    }
}
