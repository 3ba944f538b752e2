#include "tests/unit/engine/reference_board.h"

#include <stdlib.h>

static const struct reference_point steps[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

static struct reference_point plus(struct reference_point a, struct reference_point b)
{
    return (struct reference_point){a.x + b.x, a.y + b.y};
}

static bool same(struct reference_point a, struct reference_point b)
{
    return a.x == b.x && a.y == b.y;
}

bool reference_board_matches(struct reference_point goal, struct reference_point at)
{
    return (goal.x < 0 || goal.x == at.x) && (goal.y < 0 || goal.y == at.y);
}

bool reference_board_has_wall(const struct reference_position *now, int x, int y, char letter)
{
    return x >= 0 && x < 8 && y >= 0 && y < 8 && now->walls[x][y] == letter;
}

/* Whether `to`, a neighbour of `from`, is on the board with no wall between them. */
static bool is_open(const struct reference_position *now, struct reference_point from,
                    struct reference_point to)
{
    if (to.x < 0 || to.x > 8 || to.y < 0 || to.y > 8) {
        return false;
    }
    int x = from.x < to.x ? from.x : to.x;
    int y = from.y < to.y ? from.y : to.y;
    if (from.x == to.x) {
        return !reference_board_has_wall(now, x, y, 'h') &&
               !reference_board_has_wall(now, x - 1, y, 'h');
    }
    return !reference_board_has_wall(now, x, y, 'v') &&
           !reference_board_has_wall(now, x, y - 1, 'v');
}

static bool can_enter(const struct reference_position *now, int seats, struct reference_point from,
                      struct reference_point to)
{
    for (int seat = 0; seat < seats; seat++) {
        if (!now->out[seat] && same(now->pawns[seat], to)) {
            return false;
        }
    }
    return is_open(now, from, to);
}

static bool can_reach_by(const struct reference_position *now, int seats,
                         struct reference_point from, struct reference_point step,
                         struct reference_point to)
{
    struct reference_point next = plus(from, step);
    if (!is_open(now, from, next)) {
        return false;
    }
    if (can_enter(now, seats, from, next)) {
        return same(next, to);
    }
    if (can_enter(now, seats, next, plus(next, step))) {
        return same(plus(next, step), to);
    }
    return abs(to.x - next.x) + abs(to.y - next.y) == 1 && can_enter(now, seats, next, to);
}

int reference_board_distance(const struct reference_position *now, struct reference_point from,
                             struct reference_point goal)
{
    int visits[9][9] = {{0}}; /* the distance plus one */
    struct reference_point queue[81] = {from};
    int length = 1;
    visits[from.x][from.y] = 1;
    for (int head = 0; head < length; head++) {
        struct reference_point at = queue[head];
        if (reference_board_matches(goal, at)) {
            return visits[at.x][at.y] - 1;
        }
        for (int i = 0; i < 4; i++) {
            struct reference_point next = plus(at, steps[i]);
            if (is_open(now, at, next) && visits[next.x][next.y] == 0) {
                visits[next.x][next.y] = visits[at.x][at.y] + 1;
                queue[length++] = next;
            }
        }
    }
    return -1;
}

bool reference_board_can_go(const struct reference_position *now, int seats, int seat,
                            struct reference_point to)
{
    for (int i = 0; i < 4; i++) {
        if (can_reach_by(now, seats, now->pawns[seat], steps[i], to)) {
            return true;
        }
    }
    return false;
}
