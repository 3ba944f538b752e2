/* Hammer: once in a game, a turn may remove any wall. */
#include "engine/modes/mode.h"

static enum move_refusal check_smash(const struct position *position, struct move move)
{
    return walls_have(position->walls, move.at) ? MOVE_LEGAL : MOVE_NO_SUCH_WALL;
}

static int list_smashes(const struct position *position, int seat, struct move *out)
{
    (void)seat;
    int count = 0;
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        out[count++] = move_smash(walls_take(&rest));
    }
    return count;
}

static void played(struct position *position, int seat, struct move move)
{
    (void)seat;
    if (move.kind == MOVE_KIND_SMASH) {
        walls_remove(&position->walls, move.at);
    }
}

const struct mode_rules mode_hammer = {
    .name = "hammer",
    .played = played,
    .special_kind = MOVE_KIND_SMASH,
    .specials = 1,
    .specials_spent = MOVE_NO_SMASHES_LEFT,
    .check_special = check_smash,
    .list_specials = list_smashes,
};
