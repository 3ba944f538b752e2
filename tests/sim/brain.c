#include "tests/sim/brain.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "tests/sim/audit.h"
#include "tests/sim/fairness.h"
#include "tests/sim/moves.h"
#include "tests/sim/world.h"

struct answer {
    struct task task;
    struct node *node;
    int64_t match_id;
    uint32_t seq;
    struct move move;
};

static bool shows_what_is_seen(const struct rulebook *book, const struct position *shown)
{
    struct position due = book->game.position;
    if (due.mode == MODE_FOG) {
        memset(due.marked, 0, sizeof due.marked);
        due.walls = due.marked[due.turn] = book->seen[due.turn];
    }
    return audit_same_position(&due, shown);
}

static void check_question(struct dossier *dossier, const struct ai_request *ai_request)
{
    struct world *world = dossier->world;
    const struct rulebook *book = &dossier->book;
    int seat = game_turn(&book->game);
    CHECK(world, !book->paused && ai_request->level == -book->roster->seats[seat].id, "computer",
          ai_request->match_id, "it was asked to move for seat %d", seat);
    CHECK(world, shows_what_is_seen(book, &ai_request->game->position), "fog", ai_request->match_id,
          "seat %d was shown another board than it has seen", seat);
    for (struct walls told = ai_request->blocked; walls_count(told) > 0;) {
        int wall = walls_take(&told);
        CHECK(world, walls_have(dossier->blocked, wall), "fog", ai_request->match_id,
              "seat %d was told of a blocked wall that it has not tried", seat);
    }
}

static void read_answer(void *subject)
{
    struct answer *answer = subject;
    fairness_thought(answer->node, answer->match_id, answer->seq, answer->move);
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
    timeline_book(&node->world->timeline, &answer->task, world_now_ms(node->world) + delay_ms);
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
    const struct game *truth = &dossier_of(world, ai_request->match_id)->book.game;
    struct move move = move_skip();
    switch (dice_below(&world->dice, 8)) {
    case 0:
        move = move_wall(dice_below(&world->dice, BOARD_WALLS));
        break;
    case 1: /* the worst of luck, which only fog allows */
        move = move_wall(moves_placed_wall(truth, &world->dice));
        break;
    case 2:
        move = moves_special(ai_request->game, &world->dice);
        break;
    default:
        break;
    }
    return may_try(ai_request, move) ? move : steady_move(ai_request);
}

static int64_t erratic_delay_ms(struct dice *dice, const struct ai_request *ai_request)
{
    int whim = dice_below(dice, 200);
    if (whim < 1) {
        return ai_request->remaining_ms + dice_between(dice, -200, 200);
    }
    return dice_between(dice, 0, whim < 6 ? 15000 : 300);
}

void brain_think(struct node *node, const struct ai_request *ai_request)
{
    struct world *world = node->world;
    struct dossier *dossier = dossier_of(world, ai_request->match_id);
    TRACE(world, ai_request->match_id, "%s asks the computer at #%u", node->name, ai_request->seq);
    if (dossier_is_current(dossier, node, ai_request->seq)) {
        check_question(dossier, ai_request);
        dossier->owed_answer = true;
    }
    if (!world->plan.erratic_computer) {
        answer_in(node, ai_request, steady_move(ai_request), BRAIN_STEADY_MS);
        return;
    }
    for (int count = dice_one_in(&world->dice, 10) ? 2 : 1; count > 0; count--) {
        struct move move = erratic_move(world, ai_request);
        answer_in(node, ai_request, move, erratic_delay_ms(&world->dice, ai_request));
    }
}
