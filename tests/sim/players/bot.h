/* A player who enters lobby after lobby and plays, with every bad habit: missing ready checks,
 * leaving, lagging, illegal and repeated moves, stalling, undoing, resigning in or out of turn,
 * dropping and vanishing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tests/sim/players/client.h"
#include "tests/sim/players/seating.h"

struct bot {
    struct client *client;
    int64_t matches_wanted; /* it enters no lobby once the world has started this many */
    bool stalls;            /* in this match, it plays for time */

    struct task next; /* the one thing that it means to do */
    struct task comeback;
    struct task commit;
    struct seating seating;
    bool committing;

    struct up last_move;
};

/* `bot` must outlive the world. */
void bot_start(struct bot *bot, struct client *client, int64_t matches_wanted);
