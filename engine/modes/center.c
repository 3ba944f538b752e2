/* Center Race: everyone's goal is e5. */
#include "engine/modes/mode.h"

static void begin(struct position *position)
{
    for (int seat = 0; seat < position->seat_count; seat++) {
        position->seats[seat].goal = GOAL_MIDDLE;
    }
}

const struct mode_rules mode_center = {.name = "center", .has_teams = true, .begin = begin};
