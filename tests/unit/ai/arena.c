#include "tests/unit/ai/arena.h"

#include <assert.h>
#include <limits.h>
#include <time.h>

#include "engine/ai/splitmix.h"
#include "engine/visibility.h"

enum {
    OPENING_PLIES_MIN = 2,
    OPENING_PLIES_MAX = 6,
    ARRIVED = 1000,
};

void arena_wander(struct game *game, int plies, uint64_t *seed)
{
    for (; plies > 0 && game_turn(game) != SEAT_NONE; plies--) {
        struct move moves[MOVES_MAX];
        int count = game_legal_moves(game, moves);
        int pawns = 0;
        for (int i = 0; i < count; i++) {
            struct move move = moves[i];
            if (move.kind == MOVE_KIND_PAWN) {
                moves[i] = moves[pawns];
                moves[pawns++] = move;
            }
        }
        bool walks = pawns > 0 && splitmix_below(seed, 2) == 0;
        game_play(game, moves[splitmix_below(seed, walks ? pawns : count)]);
    }
}

static int lead_after_best_reply(const struct position *position, int seat)
{
    if (position_arrived(position) == seat) {
        return ARRIVED;
    }
    struct move replies[MOVES_MAX];
    int worst = INT_MAX;
    for (int i = position_legal_moves(position, replies) - 1; i >= 0; i--) {
        struct position next = *position;
        position_play(&next, replies[i]);
        int theirs = position_distance(&next, !seat);
        int lead = (theirs == 0 ? -ARRIVED : theirs) - position_distance(&next, seat);
        worst = lead < worst ? lead : worst;
    }
    return worst;
}

/* Of equal moves it takes one that gets on, and otherwise any. */
static struct move two_ply(const struct ai_task *task)
{
    const struct position *position = &task->game->position;
    struct move moves[MOVES_MAX];
    struct move best = move_skip();
    int best_score = INT_MIN;
    uint64_t seed = task->seed;
    for (int i = position_legal_moves(position, moves) - 1; i >= 0; i--) {
        struct position next = *position;
        position_play(&next, moves[i]);
        int score = 100000 * lead_after_best_reply(&next, position->turn) -
                    1000 * position_distance(&next, position->turn) + splitmix_below(&seed, 1000);
        if (score > best_score &&
            (moves[i].kind != MOVE_KIND_WALL || !walls_have(task->blocked, moves[i].at))) {
            best = moves[i];
            best_score = score;
        }
    }
    return best;
}

static int64_t now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static bool is_past(void *deadline_us)
{
    return now_us() >= *(const int64_t *)deadline_us;
}

static void take_turn(struct game *game, struct ai *ai, struct arena_player player, uint64_t seed,
                      struct arena_score *score)
{
    struct game seen = *game;
    seen.position = visibility_of(&game->position, game_turn(game));
    int64_t deadline_us = now_us() + player.ms * INT64_C(1000);
    struct ai_task task = {.game = &seen,
                           .level = player.level,
                           .seed = seed,
                           .nodes_max = player.nodes,
                           .out_of_time = player.ms > 0 ? is_past : NULL,
                           .context = &deadline_us};
    for (;;) {
        struct move move = player.level == ARENA_TWO_PLY ? two_ply(&task) : ai_choose(ai, &task);
        if (visibility_check(game, move) != MOVE_WALL_BLOCKED) {
            score->specials += move.kind == MOVE_KIND_SMASH || move.kind == MOVE_KIND_SHIFT;
            game_play(game, move);
            return;
        }
        assert(!walls_have(task.blocked, move.at));
        walls_add(&task.blocked, move.at);
        score->blocked++;
    }
}

static void play_game(const struct arena *arena, int number, struct ai *const ais[2],
                      struct arena_score *score)
{
    uint64_t seed = splitmix_hash(arena->seed) + (uint64_t)(number / 2);
    struct game game;
    game_init(&game, arena->mode, arena->format);
    int extra = splitmix_below(&seed, OPENING_PLIES_MAX - OPENING_PLIES_MIN + 1);
    arena_wander(&game, OPENING_PLIES_MIN + extra, &seed);
    while (game_turn(&game) != SEAT_NONE) {
        int who = (game_turn(&game) + number) % 2;
        if (game_must_skip(&game)) {
            game_play(&game, move_skip());
        } else {
            take_turn(&game, ais[who], arena->players[who], splitmix_hash(++seed), score);
        }
    }
    if (game.result.winners == 0) {
        score->draws++;
    } else if ((__builtin_ctz(game.result.winners) + number) % 2 == 0) {
        score->wins++;
    } else {
        score->losses++;
    }
    score->longest = game.ply > score->longest ? game.ply : score->longest;
    game_free(&game);
}

struct arena_score arena_play(const struct arena *arena)
{
    struct ai *const ais[2] = {ai_new(), ai_new()};
    struct arena_score score = {0};
    for (int number = 0; number < arena->games; number++) {
        play_game(arena, number, ais, &score);
    }
    ai_free(ais[0]);
    ai_free(ais[1]);
    return score;
}
