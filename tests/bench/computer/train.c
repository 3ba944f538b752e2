/* Trains the duel's network by self-play: see docs/contributing.md. Each round plays games with
 * the newest network, adds their positions to SAMPLES, learns from the later ones and writes
 * WEIGHTS. */
#include <stdlib.h>

#include "engine/ai/beam.h"
#include "engine/ai/duel_eval.h"
#include "engine/ai/search.h"
#include "engine/ai/splitmix.h"
#include "tests/bench/computer/fit.h"

enum {
    SAMPLES_MAX = 1 << 24,
    ROUND_SAMPLES = 20000,
    ROUND_STEPS = 1500000,
    STEPS_PER_OLD_SAMPLE = 20,
    GAME_PLIES = 160,
    OPENING_PLIES = 12,
    OPENING_STRAY_PERCENT = 25,
    STRAY_PERCENT = 4,
};

static const float RATE = 0.04F;
static const float HINDSIGHT = 0.7F; /* the share of a target that comes from the next position's */

static struct sample samples[SAMPLES_MAX];
static size_t sample_count;
static struct fit fit;
static struct network network;

static struct move stray_move(const struct game *game, uint64_t *seed)
{
    struct move moves[MOVES_MAX];
    int kind = splitmix_below(seed, 4);
    int count = kind == 0
                    ? game_legal_moves(game, moves)
                    : eval_moves(&game->position, kind == 1 ? 1U << !game_turn(game) : 0, moves);
    return moves[splitmix_below(seed, count)];
}

static struct sample sample_of(const struct game *game, int score)
{
    struct duel duel = duel_of(&game->position);
    return (struct sample){duel.walls,
                           {duel.square[0], duel.square[1]},
                           {duel.stock[0], duel.stock[1]},
                           duel.turn,
                           fit_chance(score)};
}

/* Random moves vary the games. What follows one says nothing of the position before it. */
static void play_game(struct search *search, long nodes, uint64_t *seed)
{
    struct sample *line = &samples[sample_count];
    bool strayed[GAME_PLIES];
    int count = 0;
    struct game game;
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    while (count < GAME_PLIES && game_turn(&game) != SEAT_NONE) {
        struct duel duel = duel_of(&game.position);
        if (duel_score_is_decided(duel_score(&network, &duel))) {
            break;
        }
        struct search_budget budget = {.nodes_max = nodes};
        struct search_result result = search_run(search, &game, (struct walls){0}, &budget);
        line[count] = sample_of(&game, result.score);
        strayed[count] = splitmix_below(seed, 100) <
                         (count < OPENING_PLIES ? OPENING_STRAY_PERCENT : STRAY_PERCENT);
        game_play(&game, strayed[count++] ? stray_move(&game, seed) : result.move);
    }
    game_free(&game);
    for (int i = count - 2; i >= 0; i--) {
        line[i].chance += strayed[i] ? 0 : HINDSIGHT * (1 - line[i + 1].chance - line[i].chance);
    }
    sample_count += (size_t)count;
}

/* The earliest samples come from the weakest play. */
static void learn(long steps)
{
    size_t stale = sample_count / 3;
    fit_learn(&fit, samples + stale, sample_count - stale, steps, RATE);
    fit_round(&fit, &network);
}

static bool save_weights(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        return false;
    }
    fit_print(&network, file);
    return fclose(file) == 0;
}

static bool play_round(FILE *store, long nodes)
{
    size_t first = sample_count;
    uint64_t seed = splitmix_hash(first);
    struct search *search = search_new(&network);
    while (sample_count < first + ROUND_SAMPLES) {
        play_game(search, nodes, &seed);
    }
    search_free(search);
    size_t added = sample_count - first;
    printf("%zu samples; error on the new ones %.5f\n", sample_count,
           fit_error(&fit, samples + first, added));
    (void)fflush(stdout);
    return fwrite(samples + first, sizeof *samples, added, store) == added && fflush(store) == 0;
}

int main(int argc, char **argv)
{
    long rounds = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
    long nodes = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
    if (nodes <= 0) {
        fputs("Usage: computer_train SAMPLES WEIGHTS ROUNDS NODES\n", stderr);
        return 2;
    }
    FILE *store = fopen(argv[1], "a+b");
    if (store == NULL) {
        perror(argv[1]);
        return 1;
    }
    fit_init(&fit, 1);
    sample_count = fread(samples, sizeof *samples, SAMPLES_MAX, store);
    if (sample_count > 0) {
        learn((long)sample_count * STEPS_PER_OLD_SAMPLE);
    }
    bool saved = fseek(store, 0, SEEK_END) == 0 && save_weights(argv[2]);
    for (; saved && rounds > 0 && sample_count + ROUND_SAMPLES + GAME_PLIES < SAMPLES_MAX;
         rounds--) {
        saved = play_round(store, nodes);
        learn(ROUND_STEPS);
        saved = saved && save_weights(argv[2]);
    }
    if (fclose(store) != 0 || !saved) {
        perror("cannot save");
        return 1;
    }
    return 0;
}
