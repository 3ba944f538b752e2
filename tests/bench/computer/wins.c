/* Plays scripted duels until a style has won so many, and prints each win with what the screen and
 * the full analysis find in it, as a line of JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/json/analysis.h"
#include "engine/ai/search.h"
#include "engine/ai/splitmix.h"

enum {
    PLIES_MAX = 200,
    HONEST_LEVEL_MAX = 3,
    /* About 40 ms. Each game has from half of this to three times it. */
    RELAY_NODES = 100000,
    /* Where a quick look finds its own move this much worse is the harder half of the positions. */
    QUICK_NODES = 3000,
    HARD_SCORE = 15,
};

enum style {
    HONEST,
    RELAY,
    RELAY_HARD,
    RELAY_RANDOM,
    OTHER_SEARCH, /* ours without its network: it counts steps and walls */
    STYLE_COUNT,
};

static const char *const STYLES[STYLE_COUNT] = {"honest", "relay", "hard", "random", "other"};

struct script {
    enum mode mode;
    enum style style;
    int level;
    uint64_t seed;
    struct ai *own, *rival;
    struct search *other;
    int64_t nodes;
    int turns, relayed; /* while it had walls */
};

static struct move choose(struct script *script, struct ai *ai, const struct game *game, int level)
{
    struct ai_task task = {.game = game,
                           .level = level,
                           .seed = splitmix_hash(++script->seed),
                           .nodes_max = level == AI_LEVEL_MAX ? script->nodes : 0};
    return ai_choose(ai, &task);
}

static bool is_hard(struct script *script, const struct game *game, struct move own)
{
    struct assessment quick = ai_judge(script->rival, game, own, QUICK_NODES);
    return quick.best_score - quick.played_score > HARD_SCORE;
}

static struct move scripted_move(struct script *script, const struct game *game)
{
    struct move own = choose(script, script->own, game, script->level);
    bool relays = script->style == RELAY || script->style == OTHER_SEARCH ||
                  (script->style == RELAY_RANDOM && splitmix_below(&script->seed, 2) == 0) ||
                  (script->style == RELAY_HARD && is_hard(script, game, own));
    if (position_walls_left(&game->position, game_turn(game)) > 0) {
        script->turns++;
        script->relayed += relays;
    }
    if (script->style == OTHER_SEARCH) {
        return search_run(script->other, game, (struct walls){0},
                          &(struct search_budget){.nodes_max = script->nodes})
            .move;
    }
    return relays ? choose(script, script->own, game, AI_LEVEL_MAX) : own;
}

static struct move opening_move(struct script *script, const struct game *game)
{
    struct move all[MOVES_MAX];
    int count = game_legal_moves(game, all);
    return splitmix_below(&script->seed, 3) == 0
               ? all[splitmix_below(&script->seed, count)]
               : choose(script, script->rival, game, AI_LEVEL_MIN);
}

static bool wins(struct script *script, int seat, struct played_duel *duel)
{
    struct duel_replay replay;
    struct game *game = duel_replay_begin(&replay, script->mode);
    int rival = AI_LEVEL_MIN + splitmix_below(&script->seed, HONEST_LEVEL_MAX);
    int opening = 2 + splitmix_below(&script->seed, 5);
    script->nodes = RELAY_NODES * (50 + splitmix_below(&script->seed, 250)) / 100;
    script->turns = script->relayed = 0;
    duel->mode = script->mode;
    for (duel->count = 0; game_turn(game) != SEAT_NONE && duel->count < PLIES_MAX; duel->count++) {
        duel->moves[duel->count] = duel->count < opening ? opening_move(script, game)
                                   : game_turn(game) == seat
                                       ? scripted_move(script, game)
                                       : choose(script, script->rival, game, rival);
        game_play(game, duel->moves[duel->count]);
    }
    return game->result.winners == 1U << (unsigned)seat;
}

static void print_look(struct script *script, const struct played_duel *duel, int seat,
                       enum help_depth depth, const char *name)
{
    struct help_signs signs;
    clock_t began = clock();
    help_signs_find(script->own, duel, seat, depth, NULL, &signs);
    char *text = help_signs_text(&signs);
    printf(",\"%s\":%s,\"%s_us\":%ld", name, text, name, (long)(clock() - began));
    free(text);
}

static void print_win(struct script *script, const struct played_duel *duel, int seat)
{
    printf("{\"seat\":%d,\"turns\":%d,\"relayed\":%d,\"moves\":\"", seat, script->turns,
           script->relayed);
    for (int ply = 0; ply < duel->count; ply++) {
        char text[MOVE_TEXT_SIZE];
        move_format(duel->moves[ply], text);
        printf("%s%s", ply > 0 ? " " : "", text);
    }
    putchar('"');
    print_look(script, duel, seat, HELP_SCREEN, "screen");
    print_look(script, duel, seat, HELP_FULL, "analysis");
    puts("}");
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    static const struct network NO_NETWORK;
    struct script script = {.style = STYLE_COUNT};
    for (int style = 0; argc == 6 && style < STYLE_COUNT; style++) {
        script.style = strcmp(argv[2], STYLES[style]) == 0 ? (enum style)style : script.style;
    }
    if (script.style == STYLE_COUNT || !mode_parse(argv[1], &script.mode)) {
        (void)fputs("Usage: computer_wins MODE honest|relay|hard|random|other LEVEL WINS SEED\n",
                    stderr);
        return 2;
    }
    script.level = (int)strtol(argv[3], NULL, 10);
    script.seed = splitmix_hash(strtoull(argv[5], NULL, 10));
    script.own = ai_new();
    script.rival = ai_new();
    script.other = search_new(&NO_NETWORK);
    for (long left = strtol(argv[4], NULL, 10); left > 0;) {
        struct played_duel duel;
        int seat = splitmix_below(&script.seed, 2);
        if (wins(&script, seat, &duel)) {
            print_win(&script, &duel, seat);
            left--;
        }
    }
    ai_free(script.own);
    ai_free(script.rival);
    search_free(script.other);
    return 0;
}
