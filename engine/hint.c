#include "engine/hint.h"

#include <assert.h>
#include <stdlib.h>

enum {
    NO_WALL = -1
};

/* Moves the pawn one step nearer to a win, towards its goal if there is a choice. The step is
 * played, so that the mode's rules apply to it. */
static void step_nearer(struct position *position, const struct passages *passages, int seat,
                        int distance)
{
    static const int STRIDES[DIRECTIONS] = {
        [NORTH] = BOARD_SIZE, [EAST] = 1, [SOUTH] = -BOARD_SIZE, [WEST] = -1};
    const struct position_seat *runner = &position->seats[seat];
    for (int turns = 0; turns < DIRECTIONS; turns++) {
        enum direction towards = (enum direction)((runner->goal + turns) % DIRECTIONS);
        if (board_step(passages, squares_of(runner->square), towards) == 0) {
            continue;
        }
        struct position next = *position;
        next.turn = (uint8_t)seat;
        position_play(&next, move_pawn(runner->square + STRIDES[towards]));
        if (position_distance_through(&next, passages, seat) < distance) {
            *position = next;
            return;
        }
    }
    abort();
}

int hint_path(const struct position *position, int seat, struct move out[HINT_PATH_MAX])
{
    int count = position_is_in(position, seat) ? position_distance(position, seat) : 0;
    assert(count >= 0 && count <= HINT_PATH_MAX);
    struct passages passages = board_passages(position->walls);
    struct position walked = *position;
    for (int step = 0; step < count; step++) {
        step_nearer(&walked, &passages, seat, count - step);
        out[step] = position_pawn(&walked, seat);
    }
    return count;
}

/* The board with at most one wall lifted, and a shortest path over it for each seat. Most walls cut
 * no such path, and so need no search. */
struct routes {
    int lifted;
    struct position position;
    struct passages passages;
    int distances[SEATS_MAX];
    struct passages used[SEATS_MAX];
};

static struct passages passages_along(int from, const struct move *path, int count)
{
    struct passages used = {0};
    for (int step = 0; step < count; from = path[step++].at) {
        int to = path[step].at;
        *(abs(to - from) == 1 ? &used.east : &used.north) |= squares_of(to < from ? to : from);
    }
    return used;
}

static struct routes routes_without(const struct position *position, int lifted)
{
    struct routes routes = {.lifted = lifted, .position = *position};
    if (lifted != NO_WALL) {
        walls_remove(&routes.position.walls, lifted);
    }
    routes.passages = board_passages(routes.position.walls);
    for (int seat = 0; seat < position->seat_count; seat++) {
        struct move path[HINT_PATH_MAX];
        int count = hint_path(&routes.position, seat, path);
        routes.distances[seat] = count;
        routes.used[seat] = passages_along(position->seats[seat].square, path, count);
    }
    return routes;
}

static int distance_through(const struct routes *routes, const struct passages *open, int seat)
{
    const struct passages *used = &routes->used[seat];
    bool intact = (used->north & ~open->north) == 0 && (used->east & ~open->east) == 0;
    return intact ? routes->distances[seat]
                  : position_distance_through(&routes->position, open, seat);
}

static int wall_lifted_by(struct move move)
{
    return move.kind == MOVE_KIND_SMASH || move.kind == MOVE_KIND_SHIFT ? move.at : NO_WALL;
}

static int wall_placed_by(struct move move)
{
    return move.kind == MOVE_KIND_WALL ? move.at : move.kind == MOVE_KIND_SHIFT ? move.to : NO_WALL;
}

int hint_effects(const struct position *position, const struct move *legal, int count,
                 struct hint_effect *out)
{
    const struct routes whole = routes_without(position, NO_WALL);
    struct routes partial = whole; /* sorted moves keep the shifts of one wall together */
    int written = 0;
    for (int i = 0; i < count; i++) {
        int lifted = wall_lifted_by(legal[i]);
        int placed = wall_placed_by(legal[i]);
        if (lifted == NO_WALL && placed == NO_WALL) {
            continue;
        }
        if (lifted != NO_WALL && lifted != partial.lifted) {
            partial = routes_without(position, lifted);
        }
        const struct routes *routes = lifted == NO_WALL ? &whole : &partial;
        struct passages open = routes->passages;
        if (placed != NO_WALL) {
            board_shut(&open, placed);
        }
        struct hint_effect *effect = &out[written++];
        *effect = (struct hint_effect){.move = legal[i]};
        for (int seat = 0; seat < position->seat_count; seat++) {
            int distance = distance_through(routes, &open, seat);
            effect->steps[seat] = (int16_t)(distance - whole.distances[seat]);
        }
    }
    return written;
}
