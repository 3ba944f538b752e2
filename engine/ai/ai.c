#include "engine/ai/ai.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/ai/beam.h"

struct ai {
    struct effort effort;
};

static const struct beam_style STYLES[AI_LEVEL_MAX + 1] = {
    [1] = {.depth = 1, .wall_blur = 200, .hurry_chance = 60},
    [2] = {.depth = 2, .wall_blur = 150, .hurry_chance = 15},
    [3] = {.depth = 3, .wall_blur = 30},
    [4] = {.depth = 5},
    [5] = {.depth = BEAM_DEPTH_MAX},
};

struct ai *ai_new(void)
{
    struct ai *ai = calloc(1, sizeof *ai);
    if (ai == NULL) {
        abort();
    }
    return ai;
}

void ai_free(struct ai *ai)
{
    free(ai);
}

struct move ai_choose(struct ai *ai, const struct ai_task *task)
{
    assert(task->level >= AI_LEVEL_MIN && task->level <= AI_LEVEL_MAX);
    assert(game_turn(task->game) != SEAT_NONE);
    ai->effort = (struct effort){
        .nodes_max = task->nodes_max, .out_of_time = task->out_of_time, .context = task->context};
    return beam_choose(task->game, task->blocked, STYLES[task->level], task->seed, &ai->effort);
}

struct move ai_glance(const struct game *game, struct walls blocked)
{
    struct effort effort = {0};
    return beam_choose(game, blocked, (struct beam_style){.depth = 1}, 0, &effort);
}
