#include "engine/ai/ai.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/ai/beam.h"
#include "engine/ai/endgame.h"
#include "engine/ai/search.h"
#include "engine/ai/splitmix.h"
#include "engine/base/memory.h"

struct ai {
    struct search *search;
    struct endgame endgame;
};

struct level {
    struct beam_style style;
    int64_t beam_nodes; /* 0 for no limit */
    bool knows_duels;
    int64_t duel_nodes; /* likewise */
};

static const struct level LEVELS[AI_LEVEL_MAX + 1] = {
    [1] = {.style = {.depth = 1, .wall_noise = 300, .hurry_chance = 70}},
    [2] = {.style = {.depth = 2, .wall_noise = 80, .hurry_chance = 10}},
    [3] = {.style = {.depth = 4, .wall_noise = 30}},
    [4] = {.style = {.depth = 6}, .beam_nodes = 50000, .knows_duels = true, .duel_nodes = 700},
    [5] = {.style = {.depth = BEAM_DEPTH_MAX}, .knows_duels = true},
};

struct ai *ai_new(void)
{
    struct ai *ai = memory_zeroed(1, sizeof *ai);
    ai->search = search_new(&network_trained);
    return ai;
}

void ai_free(struct ai *ai)
{
    if (ai != NULL) {
        search_free(ai->search);
        free(ai);
    }
}

static struct search_budget budget_of(const struct ai_task *task, int64_t nodes_max)
{
    bool tighter = task->nodes_max > 0 && (nodes_max == 0 || task->nodes_max < nodes_max);
    return (struct search_budget){.nodes_max = tighter ? task->nodes_max : nodes_max,
                                  .out_of_time = task->out_of_time,
                                  .context = task->context};
}

struct move ai_choose(struct ai *ai, const struct ai_task *task)
{
    assert(task->level >= AI_LEVEL_MIN && task->level <= AI_LEVEL_MAX);
    assert(game_turn(task->game) != SEAT_NONE);
    const struct level *level = &LEVELS[task->level];
    const struct position *position = &task->game->position;
    if (!level->knows_duels || !duel_suits(position)) {
        struct search_budget budget = budget_of(task, level->beam_nodes);
        return beam_choose(task->game, task->blocked, level->style, task->seed, &budget);
    }
    if (position_walls_left(position, 0) + position_walls_left(position, 1) == 0) {
        return endgame_choose(&ai->endgame, task->game);
    }
    /* Up to twice as many, so that a line that beat it once need not beat it again. */
    uint64_t seed = task->seed;
    struct search_budget budget =
        budget_of(task, level->duel_nodes * (100 + splitmix_below(&seed, 100)) / 100);
    return search_run(ai->search, task->game, task->blocked, &budget).move;
}

void ai_forget(struct ai *ai)
{
    search_forget(ai->search);
}

struct assessment ai_judge(struct ai *ai, const struct game *game, struct move played,
                           int64_t nodes)
{
    struct assessment assessment = {.played = played};
    if (duel_suits(&game->position)) {
        search_judge(ai->search, game, nodes, &assessment);
    } else {
        beam_judge(game, nodes, &assessment);
    }
    return assessment;
}

struct move ai_glance(const struct game *game, struct walls blocked)
{
    struct search_budget budget = {0};
    return beam_choose(game, blocked, (struct beam_style){.depth = 1}, 0, &budget);
}
