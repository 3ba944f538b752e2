/* The computer's seats. The search is the caller's: the runtime asks, and referees the answer like
 * any other move. Nothing of this is stored, so a new owner simply asks again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/referee.h"

struct table;

/* Starts zeroed. */
struct thought {
    uint32_t seq; /* of the last question */
    bool answered;
    struct move move;
    struct walls blocked;
};

/* Within an advance: the computer's move if it is to move and has one. Asks for it if need be. */
struct decision computer_decide(struct table *table, int64_t now_ms);
