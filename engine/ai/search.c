#include "engine/ai/search.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "engine/ai/duel.h"
#include "engine/ai/duel_eval.h"
#include "engine/base/memory.h"

/* The transposition table: what the search remembers of positions, by their keys, in tables of a
 * fixed size. */

enum {
    TTABLE_BUCKETS = 1 << 17,
    TTABLE_WAYS = 4,
    TTABLE_EVALS = 1 << 17,
};

enum ttable_bound {
    TTABLE_AT_LEAST = 1,
    TTABLE_AT_MOST = 2,
    TTABLE_EXACT = TTABLE_AT_LEAST | TTABLE_AT_MOST,
};

struct ttable_entry {
    uint64_t key;
    int16_t score;
    uint8_t move;
    uint8_t depth;
    uint8_t bound; /* enum ttable_bound */
    uint8_t age;
};

/* Empty when zeroed. */
struct ttable {
    struct ttable_entry buckets[TTABLE_BUCKETS][TTABLE_WAYS];
    /* the top of a key, and in the low 16 bits its static score */
    uint64_t evals[TTABLE_EVALS];
    uint8_t age; /* counts searches */
};

static inline const struct ttable_entry *ttable_find(const struct ttable *ttable, uint64_t key)
{
    const struct ttable_entry *bucket = ttable->buckets[key % TTABLE_BUCKETS];
    for (int way = 0; way < TTABLE_WAYS; way++) {
        if (bucket[way].key == key) {
            return &bucket[way];
        }
    }
    return NULL;
}

/* Replaces the position's own entry, or else the shallowest, counting older ones as shallower. */
static inline void ttable_store(struct ttable *ttable, struct ttable_entry entry)
{
    struct ttable_entry *bucket = ttable->buckets[entry.key % TTABLE_BUCKETS];
    int victim = 0;
    int least = INT32_MAX;
    for (int way = 0; way < TTABLE_WAYS; way++) {
        int worth = bucket[way].depth - 2 * (uint8_t)(ttable->age - bucket[way].age);
        worth = bucket[way].key == entry.key ? INT32_MIN : worth;
        victim = worth < least ? way : victim;
        least = worth < least ? worth : least;
    }
    entry.age = ttable->age;
    bucket[victim] = entry;
}

static inline bool ttable_find_eval(const struct ttable *ttable, uint64_t key, int *score)
{
    uint64_t stored = ttable->evals[key % TTABLE_EVALS];
    *score = (int16_t)(uint16_t)stored;
    return (stored ^ key) <= UINT16_MAX;
}

static inline void ttable_store_eval(struct ttable *ttable, uint64_t key, int score)
{
    ttable->evals[key % TTABLE_EVALS] = (key & ~(uint64_t)UINT16_MAX) | (uint16_t)score;
}

enum {
    PLY_MAX = 64,
    DEPTH_MAX = 48,
    DECIDED_DEPTH = 12, /* a win or a loss that holds this deep is believed */
    INFINITE = DUEL_SCORE_WON + 2 * DUEL_SCORE_PLY,
    CONTEMPT = 40, /* a draw is worth this much less than an even game */
    MOVE_KINDS = DUEL_PAWN + BOARD_SQUARES,
    HISTORY_MAX = 8192,
    PAGE_BYTES = 4096,

    WINDOW = 50,
    FUTILE_DEPTH = 5,
    FUTILE_MARGIN = 70,
    NULL_MOVE_DEPTH = 3,
    SORTED_DEPTH = 3,
    RELATED_DEPTH = 3,
    ALL_DEPTH = 7,
    PRUNE_MARGIN = 60,
    HISTORY_SHARE = 64,
    LATE_BASE = 6,
    LATE_GROWTH = 2,
    REDUCTION_SHARE = 5,
};

struct search {
    struct ttable ttable;
    const struct network *network;
    int16_t history[DUEL_SEATS][MOVE_KINDS];
    int16_t replies[DUEL_SEATS][MOVE_KINDS + 1][MOVE_KINDS]; /* history, by the move before */
    uint8_t killers[PLY_MAX];
    uint64_t keys[PLY_MAX];

    const struct game *game;
    struct walls blocked;
    struct search_budget *budget;
    int root_move;
    int root_score;
};

struct search_node {
    struct duel duel;
    int ply;
    int quiet; /* pawn moves in a row that led here from the root or a later wall */
    int last;  /* the move that did, or MOVE_KINDS */
};

struct move_option {
    int rank;
    int16_t eval; /* the static score after it, where the options are sorted by that */
    uint8_t move;
};

/* One node's search through its moves. */
struct move_loop {
    const struct search_node *node;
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

void search_forget(struct search *search)
{
    const struct network *network = search->network;
    memset(search, 0, sizeof *search);
    search->network = network;
}

void search_free(struct search *search)
{
    free(search);
}

static struct search_node child_of(const struct search_node *node, int move)
{
    struct search_node child = {node->duel, node->ply + 1, move >= DUEL_PAWN ? node->quiet + 1 : 0,
                                move};
    duel_play(&child.duel, move);
    return child;
}

static int static_eval(struct search *search, const struct search_node *node, uint64_t key)
{
    int score = 0;
    search_budget_spend(search->budget, 1);
    if (!ttable_find_eval(&search->ttable, key, &score)) {
        score = duel_score(search->network, &node->duel);
        ttable_store_eval(&search->ttable, key, score);
    }
    return duel_score_delayed(score, node->ply);
}

/* Whoever can bring a position back once can do so again, so the first return counts as a draw. */
static bool repeats(const struct search *search, const struct search_node *node, uint64_t key)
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

static void update_history(int16_t *history, int bonus)
{
    *history = (int16_t)(*history + bonus - *history * abs(bonus) / HISTORY_MAX);
}

static void learn_from_cutoff(struct search *search, const struct move_loop *loop)
{
    const struct search_node *node = loop->node;
    int bonus = loop->depth < 8 ? 32 * loop->depth * loop->depth : HISTORY_MAX / 4;
    for (int i = 0; i < loop->tried; i++) {
        int move = loop->moves[i];
        int change = move == loop->best_move ? bonus : -bonus / 2;
        update_history(&search->history[node->duel.turn][move], change);
        update_history(&search->replies[node->duel.turn][node->last][move], change);
    }
    search->killers[node->ply] = (uint8_t)loop->best_move;
}

static int list_options(struct search *search, const struct move_loop *loop,
                        struct move_option *options)
{
    const struct search_node *node = loop->node;
    enum candidates_reach reach = node->ply == 0 || loop->depth >= ALL_DEPTH ? CANDIDATES_ALL
                                  : loop->depth >= RELATED_DEPTH             ? CANDIDATES_RELATED
                                                                             : CANDIDATES_CUTTING;
    uint8_t moves[CANDIDATES_MAX];
    int listed = candidates_list(&node->duel, reach, moves);
    int count = 0;
    for (int i = 0; i < listed; i++) {
        int move = moves[i];
        if ((loop->tried > 0 && move == loop->moves[0]) ||
            (node->ply == 0 && move < DUEL_PAWN && walls_have(search->blocked, move))) {
            continue;
        }
        struct move_option option = {.move = (uint8_t)move};
        option.rank = search->history[node->duel.turn][move] +
                      search->replies[node->duel.turn][node->last][move] +
                      (move == search->killers[node->ply] ? HISTORY_MAX : 0);
        if (loop->depth >= SORTED_DEPTH) {
            struct search_node child = child_of(node, move);
            option.eval = (int16_t)-static_eval(search, &child, duel_key(&child.duel));
            option.rank += option.eval * HISTORY_SHARE;
        } else if (move >= DUEL_PAWN) {
            option.rank += HISTORY_MAX / 4;
        }
        options[count++] = option;
    }
    return count;
}

static struct move_option take_best(struct move_option *options, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++) {
        best = options[i].rank > options[best].rank ? i : best;
    }
    struct move_option option = options[best];
    options[best] = options[count - 1];
    return option;
}

static bool is_pruned(const struct move_loop *loop, struct move_option option)
{
    if (loop->node->ply == 0 || loop->best < -DUEL_SCORE_DECIDED || option.move >= DUEL_PAWN) {
        return false;
    }
    return loop->tried >= LATE_BASE + LATE_GROWTH * loop->depth * loop->depth ||
           (loop->depth >= SORTED_DEPTH && option.eval + PRUNE_MARGIN * loop->depth <= loop->alpha);
}

static int bits_of(int number)
{
    return 32 - __builtin_clz((unsigned)number);
}

/* Late moves are searched less deeply, unless they turn out well. */
static int reduction_of(const struct move_loop *loop)
{
    if (loop->depth < 3 || loop->tried < 2) {
        return 0;
    }
    int reduction = bits_of(loop->depth) * bits_of(loop->tried) / REDUCTION_SHARE +
                    (loop->beta - loop->alpha == 1);
    return reduction < loop->depth - 2 ? reduction : loop->depth - 2;
}

static int negamax(struct search *search, const struct search_node *node, int depth, int alpha,
                   int beta);

/* False once the loop is over. */
static bool try_move(struct search *search, struct move_loop *loop, int move)
{
    struct search_node child = child_of(loop->node, move);
    int depth = loop->depth - 1;
    int alpha = loop->alpha;
    int score = alpha + 1;
    int reduction = reduction_of(loop);
    if (reduction > 0) {
        score = -negamax(search, &child, depth - reduction, -alpha - 1, -alpha);
    }
    if (score > alpha && loop->tried > 0 && loop->beta > alpha + 1) {
        score = -negamax(search, &child, depth, -alpha - 1, -alpha);
    }
    if (score > alpha) {
        score = -negamax(search, &child, depth, -loop->beta, -alpha);
    }
    if (search->budget->spent && depth > 0) {
        return false;
    }
    loop->moves[loop->tried++] = (uint8_t)move;
    loop->best = score > loop->best ? score : loop->best;
    if (score > alpha) {
        loop->alpha = score;
        loop->best_move = move;
    }
    if (score > alpha && loop->node->ply == 0) {
        search->root_move = move;
        search->root_score = score;
    }
    return score < loop->beta;
}

static void try_moves(struct search *search, struct move_loop *loop, int first)
{
    if (first != DUEL_NO_MOVE && !try_move(search, loop, first)) {
        return;
    }
    struct move_option options[CANDIDATES_MAX];
    for (int count = list_options(search, loop, options); count > 0; count--) {
        struct move_option option = take_best(options, count);
        if (!is_pruned(loop, option) && !try_move(search, loop, option.move)) {
            return;
        }
    }
}

static int search_moves(struct search *search, struct move_loop *loop, uint64_t key, int first)
{
    search->keys[loop->node->ply] = key;
    loop->best = -INFINITE;
    loop->best_move = DUEL_NO_MOVE;
    loop->tried = 0;
    try_moves(search, loop, first);
    if (search->budget->spent || loop->node->ply == 0) {
        return loop->best;
    }
    bool cut = loop->best >= loop->beta;
    bool raised = loop->best_move != DUEL_NO_MOVE;
    if (cut) {
        learn_from_cutoff(search, loop);
    }
    ttable_store(&search->ttable,
                 (struct ttable_entry){
                     .key = key,
                     .score = (int16_t)duel_score_delayed(loop->best, -loop->node->ply),
                     .move = (uint8_t)(raised ? loop->best_move : first),
                     .depth = (uint8_t)loop->depth,
                     .bound = cut      ? TTABLE_AT_LEAST
                              : raised ? TTABLE_EXACT
                                       : TTABLE_AT_MOST,
                 });
    return loop->best;
}

/* Whether the mover would reach `beta` even if it passed. Without a wall to spend it may be unable
 * to wait, so then this is not asked. */
static bool null_move_cuts_off(struct search *search, const struct search_node *node, int depth,
                               int beta)
{
    if (depth < NULL_MOVE_DEPTH || node->last == MOVE_KINDS ||
        node->duel.stock[node->duel.turn] == 0) {
        return false;
    }
    struct search_node child = {node->duel, node->ply + 1, .last = MOVE_KINDS};
    child.duel.turn ^= 1;
    return -negamax(search, &child, depth - 3 - depth / 4, -beta, -beta + 1) >= beta;
}

static int negamax(struct search *search, const struct search_node *node, int depth, int alpha,
                   int beta)
{
    uint64_t key = duel_key(&node->duel);
    if (repeats(search, node, key)) {
        return node->ply % 2 == 0 ? -CONTEMPT : CONTEMPT;
    }
    if (depth > 0) {
        __builtin_prefetch(search->ttable.buckets[key % TTABLE_BUCKETS]);
    }
    int eval = static_eval(search, node, key);
    if (depth <= 0 || duel_score_is_decided(eval) || node->ply + 1 == PLY_MAX) {
        return eval;
    }

    bool null_window = beta - alpha == 1;
    const struct ttable_entry *entry = ttable_find(&search->ttable, key);
    int first = entry != NULL ? entry->move : DUEL_NO_MOVE;
    if (entry != NULL && null_window) {
        int score = duel_score_delayed(entry->score, node->ply);
        bool usable = (entry->bound & (score >= beta ? TTABLE_AT_LEAST : TTABLE_AT_MOST)) != 0;
        if (usable && entry->depth >= depth) {
            return score;
        }
        eval = usable ? score : eval;
    }
    if (null_window && eval >= beta && !duel_score_is_decided(beta)) {
        if (depth <= FUTILE_DEPTH && eval - FUTILE_MARGIN * depth >= beta) {
            return eval;
        }
        if (null_move_cuts_off(search, node, depth, beta)) {
            return beta;
        }
    }
    struct move_loop loop = {.node = node, .depth = depth, .alpha = alpha, .beta = beta};
    return search_moves(search, &loop, key, first);
}

/* Expects the last score again, and widens the window until the new one falls inside. */
static void deepen(struct search *search, const struct search_node *root, int depth)
{
    int score = search->root_score;
    for (int window = WINDOW;; window *= 3) {
        bool open = depth < 4 || duel_score_is_decided(score) || window > NETWORK_SCORE_MAX;
        int alpha = open ? -INFINITE : score - window;
        int beta = open ? INFINITE : score + window;
        struct move_loop loop = {.node = root, .depth = depth, .alpha = alpha, .beta = beta};
        score = search_moves(search, &loop, duel_key(&root->duel), search->root_move);
        if (search->budget->spent || (score > alpha && score < beta)) {
            return;
        }
    }
}

static struct search_result run(struct search *search, const struct game *game,
                                struct walls blocked, struct search_budget *budget,
                                struct assessment *assessment)
{
    search->game = game;
    search->blocked = blocked;
    search->budget = budget;
    search->root_move = DUEL_NO_MOVE;
    search->ttable.age++;
    memset(search->killers, DUEL_NO_MOVE, sizeof search->killers);

    struct search_node root = {duel_of(&game->position), .last = MOVE_KINDS};
    int depth = 0;
    do {
        deepen(search, &root, ++depth);
        assessment_note(assessment, depth, duel_move(search->root_move));
    } while (!budget->spent && depth < DEPTH_MAX &&
             (depth < DECIDED_DEPTH || !duel_score_is_decided(search->root_score)));
    return (struct search_result){duel_move(search->root_move), search->root_score, depth};
}

struct search_result search_run(struct search *search, const struct game *game,
                                struct walls blocked, struct search_budget *budget)
{
    return run(search, game, blocked, budget, &(struct assessment){0});
}

static int score_move(struct search *search, struct move move, int depth)
{
    struct search_node root = {duel_of(&search->game->position), .last = MOVE_KINDS};
    struct search_node child =
        child_of(&root, move.kind == MOVE_KIND_PAWN ? DUEL_PAWN + move.at : move.at);
    return -negamax(search, &child, depth - 1, -INFINITE, INFINITE);
}

void search_judge(struct search *search, const struct game *game, int64_t nodes,
                  struct assessment *assessment)
{
    struct search_budget budget = {.nodes_max = nodes};
    assessment->best_score = assessment->played_score =
        run(search, game, (struct walls){0}, &budget, assessment).score;
    assessment->logit = NETWORK_LOGIT;
    if (!assessment_needs_played_score(assessment)) {
        return;
    }
    /* As deep as the best was seen, if the budget lasts. */
    budget = (struct search_budget){.nodes_max = nodes / 2};
    for (int depth = 1; depth == 1 || depth < assessment->depth; depth++) {
        int score = score_move(search, assessment->played, depth);
        if (budget.spent && depth > 1) {
            break;
        }
        assessment->played_score = score;
    }
}
