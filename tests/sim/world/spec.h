/* The settings of one simulated world, and the games that its players open. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/terms.h"
#include "lobby/seating/roster.h"
#include "tests/sim/world/rng.h"

enum {
    NODES_MAX = 3
};

struct world_spec {
    int nodes;
    int players;

    struct timing timing;
    int32_t fee_bps;
    int64_t invite_ms;
    int64_t lease_ms;
    int64_t commit_window_ms;
    int64_t database_silence_ms;
    int64_t stall_ms;
    int64_t crowd_min;

    int64_t database_latency_ms; /* the most, each way */
    int64_t lag_ms;              /* likewise, for an ordinary player */
    int64_t redial_ms;           /* the most that a pool takes to find the database back */
    int notification_loss_percent;
    int64_t fault_every_ms; /* on average */
    bool erratic_computer;  /* it answers late, twice, and with walls that turn out blocked */
};

/* The product's default settings, with two players and no latency. */
struct world_spec world_spec_default(void);

struct world_spec world_spec_draw(struct rng *rng);

/* Zeroed, it is a free classic duel on the turn clock. */
struct game_spec {
    int64_t stake;
    enum mode mode;
    enum format format;
    enum clock_kind clock;
    struct company company;
    bool private;
};

struct game_spec game_spec_draw(struct rng *rng);
