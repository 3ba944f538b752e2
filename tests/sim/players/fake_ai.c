#include "tests/sim/players/fake_ai.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "tests/sim/checks/check_invariants.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/players/moves.h"
#include "tests/sim/world/world.h"

struct answer {
    struct task task;
    struct node *node;
    int64_t match_id;
    uint32_t seq;
    struct move move;
};

static bool shows_what_is_seen(const struct model_rules *rules, const struct position *shown)
{
    struct position due = rules->game.position;
    if (due.mode == MODE_FOG) {
        memset(due.marked, 0, sizeof due.marked);
        due.walls = due.marked[due.turn] = rules->seen[due.turn];
    }
    return same_position(&due, shown);
}

static void check_request(struct match_model *model, const struct ai_request *ai_request)
{
    struct world *world = model->world;
    const struct model_rules *rules = &model->rules;
    int seat = game_turn(&rules->game);
    CHECK(world, !rules->paused && ai_request->level == -rules->roster->seats[seat].id, "computer",
          ai_request->match_id, "it was asked to move for seat %d", seat);
    CHECK(world, shows_what_is_seen(rules, &ai_request->game->position), "fog",
          ai_request->match_id, "seat %d was shown another board than it has seen", seat);
    for (struct walls told = ai_request->blocked; walls_count(told) > 0;) {
        int wall = walls_take(&told);
        CHECK(world, walls_have(model->blocked, wall), "fog", ai_request->match_id,
              "seat %d was told of a blocked wall that it has not tried", seat);
    }
}

static void read_answer(void *subject)
{
    struct answer *answer = subject;
    observe_ai_reply(answer->node, answer->match_id, answer->seq, answer->move);
    runtime_ai_reply(answer->node->runtime, answer->match_id, answer->seq, answer->move);
    free(answer);
}

/* To whichever process runs on the node by now. */
static void deliver(void *subject)
{
    struct answer *answer = subject;
    answer->task.run = read_answer;
    node_post(answer->node, answer->node->life, &answer->task);
}

static void answer_in(struct node *node, const struct ai_request *ai_request, struct move move,
                      int64_t delay_ms)
{
    struct answer *answer = memory_zeroed(1, sizeof *answer);
    *answer = (struct answer){
        .task = {.run = deliver, .drop = free, .subject = answer},
        .node = node,
        .match_id = ai_request->match_id,
        .seq = ai_request->seq,
        .move = move,
    };
    virtual_clock_schedule(&node->world->clock, &answer->task,
                           world_now_ms(node->world) + delay_ms);
}

static bool may_try(const struct ai_request *ai_request, struct move move)
{
    return game_check(ai_request->game, move) == MOVE_LEGAL &&
           (move.kind != MOVE_KIND_WALL || !walls_have(ai_request->blocked, move.at));
}

static struct move steady_move(const struct ai_request *ai_request)
{
    struct move move = moves_advance(ai_request->game);
    for (int wall = 0; !may_try(ai_request, move) && wall < BOARD_WALLS; wall++) {
        move = move_wall(wall);
    }
    struct move legal[MOVES_MAX];
    return may_try(ai_request, move) ? move : legal[game_legal_moves(ai_request->game, legal) - 1];
}

static struct move erratic_move(struct world *world, const struct ai_request *ai_request)
{
    const struct game *truth = &model_of(world, ai_request->match_id)->rules.game;
    struct move move = move_skip();
    switch (rng_below(&world->rng, 8)) {
    case 0:
        move = move_wall(rng_below(&world->rng, BOARD_WALLS));
        break;
    case 1: /* the worst of luck, which only fog allows */
        move = move_wall(moves_placed_wall(truth, &world->rng));
        break;
    case 2:
        move = moves_special(ai_request->game, &world->rng);
        break;
    default:
        break;
    }
    return may_try(ai_request, move) ? move : steady_move(ai_request);
}

static int64_t erratic_delay_ms(struct rng *rng, const struct ai_request *ai_request)
{
    int whim = rng_below(rng, 200);
    if (whim < 1) {
        return ai_request->remaining_ms + rng_between(rng, -200, 200);
    }
    return rng_between(rng, 0, whim < 6 ? 15000 : 300);
}

void fake_ai_request(struct node *node, const struct ai_request *ai_request)
{
    struct world *world = node->world;
    struct match_model *model = model_of(world, ai_request->match_id);
    TRACE(world, ai_request->match_id, "%s asks the computer at #%u", node->name, ai_request->seq);
    if (model_is_current(model, node, ai_request->seq)) {
        check_request(model, ai_request);
        model->owed_answer = true;
    }
    if (!world->spec.erratic_computer) {
        answer_in(node, ai_request, steady_move(ai_request), FAKE_AI_STEADY_MS);
        return;
    }
    for (int count = rng_one_in(&world->rng, 10) ? 2 : 1; count > 0; count--) {
        struct move move = erratic_move(world, ai_request);
        answer_in(node, ai_request, move, erratic_delay_ms(&world->rng, ai_request));
    }
}
