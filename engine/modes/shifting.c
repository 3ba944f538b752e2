/* Shifting Walls: three times in a game, a turn may move one of your own walls. A seat's marked
 * walls are its own. */
#include "engine/modes/mode.h"

static struct position with_lifted(const struct position *position, int wall)
{
    struct position lifted = *position;
    walls_remove(&lifted.walls, wall);
    return lifted;
}

static enum move_refusal check_shift(const struct position *position, struct move move)
{
    if (!walls_have(position->walls, move.at)) {
        return MOVE_NO_SUCH_WALL;
    }
    if (!walls_have(position->marked[position->turn], move.at)) {
        return MOVE_NOT_YOUR_WALL;
    }
    if (move.to == move.at) {
        return MOVE_SAME_PLACE;
    }
    struct position lifted = with_lifted(position, move.at);
    return position_check_place(&lifted, move.to);
}

static int list_shifts(const struct position *position, int seat, struct move *out)
{
    int count = 0;
    for (struct walls own = position->marked[seat]; walls_count(own) > 0;) {
        int from = walls_take(&own);
        struct position lifted = with_lifted(position, from);
        struct walls places = position_open_places(&lifted);
        walls_remove(&places, from);
        while (walls_count(places) > 0) {
            out[count++] = move_shift(from, walls_take(&places));
        }
    }
    return count;
}

static void played(struct position *position, int seat, struct move move)
{
    struct walls *own = &position->marked[seat];
    if (move.kind == MOVE_KIND_WALL) {
        walls_add(own, move.at);
    } else if (move.kind == MOVE_KIND_SHIFT) {
        walls_remove(own, move.at);
        walls_add(own, move.to);
        walls_remove(&position->walls, move.at);
        walls_add(&position->walls, move.to);
    }
}

const struct mode_rules mode_shifting = {
    .name = "shifting",
    .played = played,
    .special_kind = MOVE_KIND_SHIFT,
    .specials = 3,
    .specials_spent = MOVE_NO_SHIFTS_LEFT,
    .check_special = check_shift,
    .list_specials = list_shifts,
};
