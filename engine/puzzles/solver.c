#include "engine/puzzles/solver.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    CACHE_BITS = 16
};

/* A duel, with what the search would otherwise work out again and again. */
struct solver_node {
    struct passages passages;
    struct walls walls;
    uint8_t square[2];
    int8_t stock[2];
    int8_t distance[2];
    uint8_t turn;
};

/* The key is the whole position, so that no two can be taken for each other. */
struct cache_entry {
    struct walls walls;
    uint32_t rest;
    uint8_t at_least; /* moves that a win needs */
    uint8_t at_most;
};

struct puzzle_solver {
    const atomic_bool *stop;
    __uint128_t goals[2];
    int64_t allowance;
    struct cache_entry cache[1 << CACHE_BITS];
};

/* A move, and each seat's distance after it. */
struct edge {
    struct move move;
    int8_t distance[2];
    int8_t lead;
};

static struct solver_node node_of(const struct position *position)
{
    assert(position->mode == MODE_CLASSIC && position->format == FORMAT_DUEL);
    struct solver_node node = {board_passages(position->walls), position->walls,
                               .turn = position->turn};
    for (int seat = 0; seat < 2; seat++) {
        node.square[seat] = position->seats[seat].square;
        node.stock[seat] = (int8_t)position->seats[seat].walls_left;
        node.distance[seat] = (int8_t)position_distance(position, seat);
    }
    return node;
}

static struct solver_node node_after(const struct solver_node *node, const struct edge *edge)
{
    struct solver_node next = *node;
    if (edge->move.kind == MOVE_KIND_PAWN) {
        next.square[node->turn] = edge->move.at;
    } else {
        next.stock[node->turn]--;
        walls_add(&next.walls, edge->move.at);
        board_shut(&next.passages, edge->move.at);
    }
    memcpy(next.distance, edge->distance, sizeof next.distance);
    next.turn = (uint8_t)(1 - node->turn);
    return next;
}

/* Keeps `edges` in order of lead. */
static void add_edge(struct edge *edges, int *count, struct move move, const int distance[2],
                     int mover)
{
    int8_t lead = (int8_t)(distance[1 - mover] - distance[mover]);
    int at = (*count)++;
    for (; at > 0 && edges[at - 1].lead < lead; at--) {
        edges[at] = edges[at - 1];
    }
    edges[at] = (struct edge){move, {(int8_t)distance[0], (int8_t)distance[1]}, lead};
}

/* There is always one: two pawns that both have a route cannot shut each other in. */
static void add_steps(const struct solver_node *node, const __uint128_t goals[2],
                      struct edge *edges, int *count)
{
    const struct passages *passages = &node->passages;
    __uint128_t from = squares_of(node->square[node->turn]);
    __uint128_t other = squares_of(node->square[1 - node->turn]);
    __uint128_t targets = 0;
    for (enum direction towards = NORTH; towards < DIRECTIONS; towards++) {
        __uint128_t next = board_step(passages, from, towards);
        if (next == other) {
            next = board_step(passages, other, towards);
            next = next != 0 ? next : board_spread(passages, other) & ~other & ~from;
        }
        targets |= next;
    }
    for (; targets != 0; targets &= targets - 1) {
        int square = squares_count((targets & -targets) - 1);
        int distance[2] = {node->distance[0], node->distance[1]};
        distance[node->turn] = board_distance(passages, square, goals[node->turn]);
        add_edge(edges, count, move_pawn(square), distance, node->turn);
    }
}

static void add_walls(const struct solver_node *node, const __uint128_t goals[2],
                      struct edge *edges, int *count)
{
    if (node->stock[node->turn] == 0) {
        return;
    }
    struct walls overlapping = board_overlapping(node->walls);
    struct walls crossing = board_crossing(node->walls);
    for (int wall = 0; wall < BOARD_WALLS; wall++) {
        if (walls_have(overlapping, wall) || walls_have(crossing, wall)) {
            continue;
        }
        struct passages passages = node->passages;
        board_shut(&passages, wall);
        int distance[2] = {board_distance(&passages, node->square[0], goals[0]),
                           board_distance(&passages, node->square[1], goals[1])};
        if (distance[0] != BOARD_NO_ROUTE && distance[1] != BOARD_NO_ROUTE) {
            add_edge(edges, count, move_wall(wall), distance, node->turn);
        }
    }
}

int puzzle_options(const struct position *position, struct puzzle_option out[PUZZLE_OPTIONS_MAX])
{
    const __uint128_t goals[2] = {board_edge(NORTH), board_edge(SOUTH)};
    struct solver_node node = node_of(position);
    struct edge edges[PUZZLE_OPTIONS_MAX];
    int count = 0;
    add_steps(&node, goals, edges, &count);
    add_walls(&node, goals, edges, &count);
    for (int i = 0; i < count; i++) {
        out[i] = (struct puzzle_option){edges[i].move, edges[i].lead};
    }
    return count;
}

/* A move covers one step, or two by a jump, and there is none before the pawns have met. */
static bool is_out_of_reach(const struct solver_node *node, int seat, int moves)
{
    int gap = abs(node->square[0] / BOARD_SIZE - node->square[1] / BOARD_SIZE) +
              abs(node->square[0] % BOARD_SIZE - node->square[1] % BOARD_SIZE);
    int jumps = moves + 1 - (gap + 1) / 2;
    return node->distance[seat] > moves + (jumps > 0 ? jumps : 0);
}

/* Whether the mover wins just by walking. A pawn that is nearer its goal than the other pawn is to
 * that same goal stays out of its reach, so neither blocks or jumps the other. */
static bool runs_away(const struct puzzle_solver *solver, const struct solver_node *node)
{
    int mover = node->turn;
    int other = 1 - mover;
    return node->stock[other] == 0 && node->distance[mover] <= node->distance[other] &&
           node->distance[mover] <
               board_distance(&node->passages, node->square[other], solver->goals[mover]);
}

/* Makes room for it if it is new. */
static struct cache_entry *cache_entry_for(struct puzzle_solver *solver,
                                           const struct solver_node *node, int seat)
{
    static const uint64_t ODD = UINT64_C(0x9e3779b97f4a7c15);
    uint32_t rest = (uint32_t)(node->square[0] | node->square[1] << 7 | node->stock[0] << 14 |
                               node->stock[1] << 18 | node->turn << 22 | seat << 23);
    uint64_t hash = rest;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        hash = (hash ^ node->walls.centres[way]) * ODD;
        hash ^= hash >> 32;
    }
    struct cache_entry *entry = &solver->cache[hash * ODD >> (64 - CACHE_BITS)];
    if (entry->rest != rest || memcmp(&entry->walls, &node->walls, sizeof entry->walls) != 0) {
        *entry = (struct cache_entry){node->walls, rest, 0, UINT8_MAX};
    }
    return entry;
}

static bool wins(struct puzzle_solver *solver, const struct solver_node *node, int seat, int moves);

/* Whether one of `edges` gives the mover what it wants: the win for `seat`, or else not. */
static bool any_serves(struct puzzle_solver *solver, const struct solver_node *node,
                       const struct edge *edges, int count, int seat, int moves)
{
    bool attacks = node->turn == seat;
    for (int i = 0; i < count && !puzzle_solver_gave_up(solver); i++) {
        struct solver_node next = node_after(node, &edges[i]);
        if (wins(solver, &next, seat, moves - attacks) == attacks) {
            return true;
        }
    }
    return false;
}

static bool search(struct puzzle_solver *solver, const struct solver_node *node, int seat,
                   int moves)
{
    struct edge edges[PUZZLE_OPTIONS_MAX];
    int count = 0;
    add_steps(node, solver->goals, edges, &count);

    /* Walls are costly to list, and a mover who is not behind seldom needs one. */
    int tried = edges[0].lead > 0 ? 1 : 0;
    bool served = any_serves(solver, node, edges, tried, seat, moves);
    if (!served) {
        count -= tried;
        add_walls(node, solver->goals, edges + tried, &count);
        solver->allowance -= count;
        served = any_serves(solver, node, edges + tried, count, seat, moves);
    }
    return served == (node->turn == seat);
}

static bool wins(struct puzzle_solver *solver, const struct solver_node *node, int seat, int moves)
{
    solver->allowance--;
    if (node->distance[0] == 0 || node->distance[1] == 0) {
        return node->distance[seat] == 0;
    }
    if (is_out_of_reach(node, seat, moves)) {
        return false;
    }
    if ((node->turn != seat || node->distance[seat] <= moves) && runs_away(solver, node)) {
        return node->turn == seat;
    }
    const struct cache_entry *known = cache_entry_for(solver, node, seat);
    if (moves < known->at_least || moves >= known->at_most) {
        return moves >= known->at_most;
    }

    bool won = search(solver, node, seat, moves);
    if (!puzzle_solver_gave_up(solver)) {
        /* The search may have taken its place. */
        struct cache_entry *entry = cache_entry_for(solver, node, seat);
        if (won) {
            entry->at_most = (uint8_t)moves;
        } else {
            entry->at_least = (uint8_t)(moves + 1);
        }
    }
    return won;
}

struct puzzle_solver *puzzle_solver_new(const atomic_bool *stop)
{
    struct puzzle_solver *solver = memory_zeroed(1, sizeof *solver);
    solver->stop = stop;
    solver->goals[0] = board_edge(NORTH);
    solver->goals[1] = board_edge(SOUTH);
    return solver;
}

void puzzle_solver_clear(struct puzzle_solver *solver)
{
    memset(solver->cache, 0, sizeof solver->cache);
}

void puzzle_solver_allow(struct puzzle_solver *solver, int64_t positions)
{
    solver->allowance = positions;
}

bool puzzle_solver_gave_up(const struct puzzle_solver *solver)
{
    return solver->allowance < 0 || (solver->stop != NULL && *solver->stop);
}

bool puzzle_solver_wins(struct puzzle_solver *solver, const struct position *position, int seat,
                        int moves)
{
    assert(moves >= 0 && moves < UINT8_MAX);
    struct solver_node node = node_of(position);
    return wins(solver, &node, seat, moves);
}
