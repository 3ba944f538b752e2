/* The settings of one simulated world. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/terms.h"
#include "tests/sim/dice.h"

enum {
    NODES_MAX = 3
};

struct plan {
    int nodes;
    int players;

    struct timing timing;
    int32_t fee_bps;
    int64_t lease_ms;
    int64_t commit_window_ms;
    int64_t database_silence_ms;
    int64_t stall_ms;
    int64_t crowd_min;

    int64_t database_latency_ms; /* the most, each way */
    int64_t lag_ms;              /* likewise, for an ordinary player */
    int64_t redial_ms;           /* the most that a pool takes to find the database back */
    int hint_loss_percent;
    int64_t fault_every_ms; /* on average */
    bool erratic_computer;  /* it answers late, twice, and with walls that turn out blocked */
};

/* The product's default settings, with two players and no latency. */
struct plan plan_default(void);

struct plan plan_draw(struct dice *dice);
