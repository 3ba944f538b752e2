#include "engine/ai/eval.h"

#include "engine/ai/path_cuts.h"

enum {
    SPECIAL_WORTH = 120,
    LEADER_WEIGHT = 4, /* a side's best runner counts this many times as much as its average */
};

/* The last walls are worth most: a rival who faces none can take any road. */
static const int STOCK_WORTH[WALLS_MAX / 2 + 1] = {0,    260,  470,  650,  810, 960,
                                                   1100, 1230, 1350, 1460, 1560};

struct side {
    int best;
    int total;
    int stock;
    int seats;
};

static int turns_until(const struct position *position, int seat)
{
    return (seat - position->turn + position->seat_count) % position->seat_count;
}

static void side_add(struct side *side, const struct position *position, int seat, int steps)
{
    const struct position_seat *runner = &position->seats[seat];
    int pace = -EVAL_STEP * steps - EVAL_STEP * turns_until(position, seat) / position->seat_count;
    side->best = side->seats == 0 || pace > side->best ? pace : side->best;
    side->total += pace;
    side->stock += STOCK_WORTH[runner->walls_left];
    if (runner->specials_left > 0) {
        side->stock += SPECIAL_WORTH * (runner->specials_left + 1);
    }
    side->seats++;
}

static int side_pace(const struct side *side)
{
    return (LEADER_WEIGHT * side->best + side->total / side->seats) / (LEADER_WEIGHT + 1);
}

int eval_of(const struct position *position, int seat)
{
    unsigned ours = format_side((enum format)position->format, seat);
    int distances[SEATS_MAX];
    position_distances(position, distances);
    struct side us = {0};
    struct side them = {0};
    for (int other = 0; other < position->seat_count; other++) {
        if (!position_is_in(position, other)) {
            continue;
        }
        bool is_ours = (ours >> other & 1) != 0;
        int steps = distances[other];
        if (steps == 0) {
            return is_ours ? EVAL_WON : -EVAL_WON;
        }
        side_add(is_ours ? &us : &them, position, other, steps);
    }
    if (us.seats == 0 || them.seats == 0) {
        return us.seats > 0 ? EVAL_WON : -EVAL_WON;
    }
    int stock_lead = us.stock - them.stock * us.seats / them.seats;
    return side_pace(&us) - side_pace(&them) + stock_lead;
}

static void add_cutting(struct walls *walls, const struct path_cuts *trail)
{
    walls->centres[HORIZONTAL] |= trail->cutting.centres[HORIZONTAL];
    walls->centres[VERTICAL] |= trail->cutting.centres[VERTICAL];
}

static struct walls walls_against(const struct position *position, unsigned targets)
{
    struct passages passages = board_passages(position->walls);
    struct walls walls = {0};
    for (unsigned rest = targets & position->still_in; rest != 0; rest &= rest - 1) {
        int seat = __builtin_ctz(rest);
        const struct position_seat *runner = &position->seats[seat];
        struct path_cuts trail =
            path_cuts_find(&passages, runner->square, position_goal_squares(position, seat));
        add_cutting(&walls, &trail);
        if (position->mode == MODE_FLAG && !runner->has_flag) {
            enum direction home = (runner->goal + DIRECTIONS / 2) % DIRECTIONS;
            trail = path_cuts_find(&passages, trail.end, board_edge(home));
            add_cutting(&walls, &trail);
        }
    }
    return walls;
}

int eval_moves(const struct position *position, unsigned targets, struct move out[MOVES_MAX])
{
    int count = position_legal_moves(position, out);
    struct walls cutting = walls_against(position, targets);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        struct move move = out[i];
        bool places = move.kind == MOVE_KIND_WALL || move.kind == MOVE_KIND_SHIFT;
        if (!places || walls_have(cutting, move.kind == MOVE_KIND_WALL ? move.at : move.to)) {
            out[kept++] = move;
        }
    }
    return kept > 0 ? kept : count;
}
