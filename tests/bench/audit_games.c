/* Prints seeded, legal games for tests/bench/audit_fill.sql, each as its moves between spaces.
 * Each player runs for the goal, and now and then builds the wall that hinders the other most. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/game.h"

enum {
    GAMES = 1000,
    WALL_PERCENT = 30,
    NOISE = 4, /* a step of the race is worth this much chance */
};

static int lead_after(struct position position, struct move move)
{
    int mover = position.turn;
    position_play(&position, move);
    return position_distance(&position, 1 - mover) - position_distance(&position, mover);
}

static struct move choose(const struct game *game, unsigned *seed)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    enum move_kind wanted = rand_r(seed) % 100 < WALL_PERCENT ? MOVE_KIND_WALL : MOVE_KIND_PAWN;
    struct move best = moves[0];
    int best_score = 0;
    for (int i = 0; i < count; i++) {
        if (moves[i].kind != wanted && moves[i].kind != MOVE_KIND_PAWN) {
            continue;
        }
        int lead = lead_after(game->position, moves[i]) + (moves[i].kind == wanted ? 1000 : 500);
        int score = lead * NOISE + rand_r(seed) % NOISE;
        if (score > best_score) {
            best = moves[i];
            best_score = score;
        }
    }
    return best;
}

/* Prints nothing, and returns false, for a draw. */
static bool print_game(unsigned *seed)
{
    struct game game;
    struct move moves[GAME_PLIES_MAX];
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    int count = 0;
    while (game_turn(&game) != SEAT_NONE) {
        moves[count] = choose(&game, seed);
        game_play(&game, moves[count++]);
    }
    bool won = game.result.end == GAME_GOAL;
    for (int ply = 0; won && ply < count; ply++) {
        char text[MOVE_TEXT_SIZE];
        move_format(moves[ply], text);
        printf("%s%c", text, ply < count - 1 ? ' ' : '\n');
    }
    game_free(&game);
    return won;
}

int main(void)
{
    unsigned seed = 1;
    for (int printed = 0; printed < GAMES;) {
        printed += print_game(&seed);
    }
    return 0;
}
