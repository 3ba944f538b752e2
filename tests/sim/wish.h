/* The games that players open. */
#pragma once

#include <stdint.h>

#include "lobby/seating/roster.h"
#include "tests/sim/dice.h"

/* Zeroed, it is a free classic duel on the turn clock. */
struct wish {
    int64_t stake;
    enum mode mode;
    enum format format;
    enum clock_kind clock;
    struct company company;
};

struct wish wish_draw(struct dice *dice);
