#include "engine/ai/search.h"

#include <stdlib.h>
#include <string.h>

#include "engine/ai/candidates.h"
#include "engine/ai/duel_score.h"
#include "engine/ai/ttable.h"
#include "engine/base/memory.h"

enum {
    PLY_MAX = 64,
    DEPTH_MAX = 48,
    DECIDED_DEPTH = 12, /* a win or a loss that holds this deep is believed */
    BEYOND = VERDICT_WON + 2 * VERDICT_PLY,
    CONTEMPT = 40, /* a draw is worth this much less than an even game */
    MOVE_KINDS = DUEL_PAWN + BOARD_SQUARES,
    HISTORY_MAX = 8192,
    PAGE_BYTES = 4096,

    WINDOW = 50,
    FUTILE_DEPTH = 5,
    FUTILE_MARGIN = 70,
    PASS_DEPTH = 3,
    SORTED_DEPTH = 3,
    RELATED_DEPTH = 3,
    ALL_DEPTH = 7,
    HOPELESS_MARGIN = 60,
    HISTORY_SHARE = 64,
    LATE_BASE = 6,
    LATE_GROWTH = 2,
    REDUCTION_SHARE = 5,
};

struct search {
    struct ttable memo;
    const struct network *network;
    int16_t history[DUEL_SEATS][MOVE_KINDS];
    int16_t replies[DUEL_SEATS][MOVE_KINDS + 1][MOVE_KINDS]; /* history, by the move before */
    uint8_t killers[PLY_MAX];
    uint64_t keys[PLY_MAX];

    const struct game *game;
    struct walls blocked;
    struct search_budget *effort;
    int root_move;
    int root_score;
};

struct node {
    struct duel duel;
    int ply;
    int quiet; /* pawn moves in a row that led here from the root or a later wall */
    int last;  /* the move that did, or MOVE_KINDS */
};

struct option {
    int rank;
    int16_t guess; /* the static score after it, where the options are sorted by that */
    uint8_t move;
};

/* One node's search through its moves. */
struct sweep {
    const struct node *node;
    int depth;
    int alpha;
    int beta;
    int best;
    int best_move;
    int tried;
    uint8_t moves[CANDIDATES_MAX];
};

struct search *search_new(const struct network *network)
{
    struct search *search = memory_zeroed(1, sizeof *search);
    /* A page fault takes a lock of the whole process, so none is left for the searching thread. */
    for (size_t offset = 0; offset < sizeof *search; offset += PAGE_BYTES) {
        ((volatile char *)search)[offset] = 0;
    }
    search->network = network;
    return search;
}

void search_free(struct search *search)
{
    free(search);
}

static struct node child_of(const struct node *node, int move)
{
    struct node child = {node->duel, node->ply + 1, move >= DUEL_PAWN ? node->quiet + 1 : 0, move};
    duel_play(&child.duel, move);
    return child;
}

static int guess(struct search *search, const struct node *node, uint64_t key)
{
    int score = 0;
    search_budget_spend(search->effort, 1);
    if (!ttable_find_guess(&search->memo, key, &score)) {
        score = verdict_of(search->network, &node->duel);
        ttable_keep_guess(&search->memo, key, score);
    }
    return verdict_delayed(score, node->ply);
}

/* Whoever can bring a position back once can do so again, so the first return counts as a draw. */
static bool repeats(const struct search *search, const struct node *node, uint64_t key)
{
    for (int back = 4; back <= node->quiet; back += 2) {
        if (search->keys[node->ply - back] == key) {
            return true;
        }
    }
    if (node->quiet < node->ply || search->game->history.count == 0) {
        return false;
    }
    struct position position = search->game->position;
    position.turn = node->duel.turn;
    position.seats[0].square = node->duel.square[0];
    position.seats[1].square = node->duel.square[1];
    return game_occurrences(search->game, &position) > 0;
}

static void nudge(int16_t *history, int bonus)
{
    *history = (int16_t)(*history + bonus - *history * abs(bonus) / HISTORY_MAX);
}

static void learn_from_cutoff(struct search *search, const struct sweep *sweep)
{
    const struct node *node = sweep->node;
    int bonus = sweep->depth < 8 ? 32 * sweep->depth * sweep->depth : HISTORY_MAX / 4;
    for (int i = 0; i < sweep->tried; i++) {
        int move = sweep->moves[i];
        int change = move == sweep->best_move ? bonus : -bonus / 2;
        nudge(&search->history[node->duel.turn][move], change);
        nudge(&search->replies[node->duel.turn][node->last][move], change);
    }
    search->killers[node->ply] = (uint8_t)sweep->best_move;
}

static int list_options(struct search *search, const struct sweep *sweep, struct option *options)
{
    const struct node *node = sweep->node;
    enum candidates_reach reach = node->ply == 0 || sweep->depth >= ALL_DEPTH ? CANDIDATES_ALL
                                  : sweep->depth >= RELATED_DEPTH             ? CANDIDATES_RELATED
                                                                              : CANDIDATES_CUTTING;
    uint8_t moves[CANDIDATES_MAX];
    int listed = candidates_list(&node->duel, reach, moves);
    int count = 0;
    for (int i = 0; i < listed; i++) {
        int move = moves[i];
        if ((sweep->tried > 0 && move == sweep->moves[0]) ||
            (node->ply == 0 && move < DUEL_PAWN && walls_have(search->blocked, move))) {
            continue;
        }
        struct option option = {.move = (uint8_t)move};
        option.rank = search->history[node->duel.turn][move] +
                      search->replies[node->duel.turn][node->last][move] +
                      (move == search->killers[node->ply] ? HISTORY_MAX : 0);
        if (sweep->depth >= SORTED_DEPTH) {
            struct node child = child_of(node, move);
            option.guess = (int16_t)-guess(search, &child, duel_key(&child.duel));
            option.rank += option.guess * HISTORY_SHARE;
        } else if (move >= DUEL_PAWN) {
            option.rank += HISTORY_MAX / 4;
        }
        options[count++] = option;
    }
    return count;
}

static struct option take_best(struct option *options, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++) {
        best = options[i].rank > options[best].rank ? i : best;
    }
    struct option option = options[best];
    options[best] = options[count - 1];
    return option;
}

static bool is_hopeless(const struct sweep *sweep, struct option option)
{
    if (sweep->node->ply == 0 || sweep->best < -VERDICT_DECIDED || option.move >= DUEL_PAWN) {
        return false;
    }
    return sweep->tried >= LATE_BASE + LATE_GROWTH * sweep->depth * sweep->depth ||
           (sweep->depth >= SORTED_DEPTH &&
            option.guess + HOPELESS_MARGIN * sweep->depth <= sweep->alpha);
}

static int bits_of(int number)
{
    return 32 - __builtin_clz((unsigned)number);
}

/* Late moves are searched less deeply, unless they turn out well. */
static int reduction_of(const struct sweep *sweep)
{
    if (sweep->depth < 3 || sweep->tried < 2) {
        return 0;
    }
    int reduction = bits_of(sweep->depth) * bits_of(sweep->tried) / REDUCTION_SHARE +
                    (sweep->beta - sweep->alpha == 1);
    return reduction < sweep->depth - 2 ? reduction : sweep->depth - 2;
}

static int explore(struct search *search, const struct node *node, int depth, int alpha, int beta);

/* False once the sweep is over. */
static bool try_move(struct search *search, struct sweep *sweep, int move)
{
    struct node child = child_of(sweep->node, move);
    int depth = sweep->depth - 1;
    int alpha = sweep->alpha;
    int score = alpha + 1;
    int reduction = reduction_of(sweep);
    if (reduction > 0) {
        score = -explore(search, &child, depth - reduction, -alpha - 1, -alpha);
    }
    if (score > alpha && sweep->tried > 0 && sweep->beta > alpha + 1) {
        score = -explore(search, &child, depth, -alpha - 1, -alpha);
    }
    if (score > alpha) {
        score = -explore(search, &child, depth, -sweep->beta, -alpha);
    }
    if (search->effort->spent && depth > 0) {
        return false;
    }
    sweep->moves[sweep->tried++] = (uint8_t)move;
    sweep->best = score > sweep->best ? score : sweep->best;
    if (score > alpha) {
        sweep->alpha = score;
        sweep->best_move = move;
    }
    if (score > alpha && sweep->node->ply == 0) {
        search->root_move = move;
        search->root_score = score;
    }
    return score < sweep->beta;
}

static void try_moves(struct search *search, struct sweep *sweep, int first)
{
    if (first != DUEL_NO_MOVE && !try_move(search, sweep, first)) {
        return;
    }
    struct option options[CANDIDATES_MAX];
    for (int count = list_options(search, sweep, options); count > 0; count--) {
        struct option option = take_best(options, count);
        if (!is_hopeless(sweep, option) && !try_move(search, sweep, option.move)) {
            return;
        }
    }
}

static int sweep_node(struct search *search, struct sweep *sweep, uint64_t key, int first)
{
    search->keys[sweep->node->ply] = key;
    sweep->best = -BEYOND;
    sweep->best_move = DUEL_NO_MOVE;
    sweep->tried = 0;
    try_moves(search, sweep, first);
    if (search->effort->spent || sweep->node->ply == 0) {
        return sweep->best;
    }
    bool cut = sweep->best >= sweep->beta;
    bool raised = sweep->best_move != DUEL_NO_MOVE;
    if (cut) {
        learn_from_cutoff(search, sweep);
    }
    ttable_keep(&search->memo,
                (struct ttable_entry){
                    .key = key,
                    .score = (int16_t)verdict_delayed(sweep->best, -sweep->node->ply),
                    .move = (uint8_t)(raised ? sweep->best_move : first),
                    .depth = (uint8_t)sweep->depth,
                    .bound = cut      ? TTABLE_AT_LEAST
                             : raised ? TTABLE_EXACT
                                      : TTABLE_AT_MOST,
                });
    return sweep->best;
}

/* Whether the mover would reach `beta` even if it passed. Without a wall to spend it may be unable
 * to wait, so then this is not asked. */
static bool can_afford_a_pass(struct search *search, const struct node *node, int depth, int beta)
{
    if (depth < PASS_DEPTH || node->last == MOVE_KINDS || node->duel.stock[node->duel.turn] == 0) {
        return false;
    }
    struct node child = {node->duel, node->ply + 1, .last = MOVE_KINDS};
    child.duel.turn ^= 1;
    return -explore(search, &child, depth - 3 - depth / 4, -beta, -beta + 1) >= beta;
}

static int explore(struct search *search, const struct node *node, int depth, int alpha, int beta)
{
    uint64_t key = duel_key(&node->duel);
    if (repeats(search, node, key)) {
        return node->ply % 2 == 0 ? -CONTEMPT : CONTEMPT;
    }
    if (depth > 0) {
        __builtin_prefetch(search->memo.buckets[key % TTABLE_BUCKETS]);
    }
    int standing = guess(search, node, key);
    if (depth <= 0 || verdict_is_decided(standing) || node->ply + 1 == PLY_MAX) {
        return standing;
    }

    bool narrow = beta - alpha == 1;
    const struct ttable_entry *entry = ttable_find(&search->memo, key);
    int first = entry != NULL ? entry->move : DUEL_NO_MOVE;
    if (entry != NULL && narrow) {
        int score = verdict_delayed(entry->score, node->ply);
        bool telling = (entry->bound & (score >= beta ? TTABLE_AT_LEAST : TTABLE_AT_MOST)) != 0;
        if (telling && entry->depth >= depth) {
            return score;
        }
        standing = telling ? score : standing;
    }
    if (narrow && standing >= beta && !verdict_is_decided(beta)) {
        if (depth <= FUTILE_DEPTH && standing - FUTILE_MARGIN * depth >= beta) {
            return standing;
        }
        if (can_afford_a_pass(search, node, depth, beta)) {
            return beta;
        }
    }
    struct sweep sweep = {.node = node, .depth = depth, .alpha = alpha, .beta = beta};
    return sweep_node(search, &sweep, key, first);
}

/* Expects the last score again, and widens the window until the new one falls inside. */
static void deepen(struct search *search, const struct node *root, int depth)
{
    int score = search->root_score;
    for (int window = WINDOW;; window *= 3) {
        bool open = depth < 4 || verdict_is_decided(score) || window > NETWORK_SCORE_MAX;
        int alpha = open ? -BEYOND : score - window;
        int beta = open ? BEYOND : score + window;
        struct sweep sweep = {.node = root, .depth = depth, .alpha = alpha, .beta = beta};
        score = sweep_node(search, &sweep, duel_key(&root->duel), search->root_move);
        if (search->effort->spent || (score > alpha && score < beta)) {
            return;
        }
    }
}

struct search_result search_run(struct search *search, const struct game *game,
                                struct walls blocked, struct search_budget *effort)
{
    search->game = game;
    search->blocked = blocked;
    search->effort = effort;
    search->root_move = DUEL_NO_MOVE;
    search->memo.age++;
    memset(search->killers, DUEL_NO_MOVE, sizeof search->killers);

    struct node root = {duel_of(&game->position), .last = MOVE_KINDS};
    int depth = 0;
    do {
        deepen(search, &root, ++depth);
    } while (!effort->spent && depth < DEPTH_MAX &&
             (depth < DECIDED_DEPTH || !verdict_is_decided(search->root_score)));
    return (struct search_result){duel_move(search->root_move), search->root_score, depth};
}
