/* What the parts of the load generator share. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "api/client/rest_client.h"
#include "api/client/ws_client.h"
#include "ops/loadgen/load.h"
#include "ops/loadgen/samples.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

enum {
    DUEL_PLAYERS = 2,
    SEATING_AT_ONCE = 64,
    LOAD_ID_SIZE = 32,
    LOAD_TEXT_SIZE = 256,
};

static_assert(DUEL_PLAYERS * SEATING_AT_ONCE <= HTTP_CLIENT_TRANSFERS_MAX, "all sign in at once");

/* In order. From WARMING to DRAINING no match starts, and none ends but those left to expire. */
enum phase {
    PHASE_VETTING,
    PHASE_ENROLLING,
    PHASE_SEATING,
    PHASE_WARMING,
    PHASE_MEASURING,
    PHASE_DRAINING,
    PHASE_ENDING,
    PHASE_DONE,
};

enum duel_stage {
    DUEL_NEW,
    DUEL_SEATING,
    DUEL_PLAYING,
    DUEL_OVER,
};

struct player {
    struct duel *duel;
    uint64_t socket;
    char id[LOAD_ID_SIZE];
    char token[LOAD_TEXT_SIZE];
};

struct duel {
    struct load *load;
    int index;
    enum duel_stage stage;
    char id[LOAD_ID_SIZE];
    struct player players[DUEL_PLAYERS];
    struct player *by_seat[DUEL_PLAYERS];
    const struct script *script;

    int ply;        /* moves that the opponent has been told of */
    int offered;    /* moves that the pace has asked for */
    int answered;   /* of those */
    bool in_flight; /* a move is sent, and its opponent not yet told */
    bool paced;     /* that move is one of the offered ones */
    bool expiring;  /* it will be offered no more moves */

    int64_t seating_ns;
    int64_t sent_ns;
    int64_t turn_began_ns;
    int64_t turn_ns; /* 0 on a server without clocks */
};

struct stats {
    int enrolled, started, over;
    int64_t owed; /* moves offered to live matches, and not yet answered */
    int expiring; /* matches that wait for their turn to run out */

    /* Of the moves that were due in the window. */
    int64_t offered, walls;
    struct samples latency, send_lag;
    int64_t told_in_window; /* whenever they were due */

    struct samples seating, expiry;
    int64_t first_deadline_ns, last_deadline_ns, last_expired_ns;
    int pauses;

    /* Errors. */
    int refusals, lost_matches, early_timeouts;
};

struct load {
    const struct load_plan *plan;
    uv_loop_t loop;
    uv_timer_t ticker;
    uv_signal_t signals[2];
    struct http_client *http;
    struct ws_client *net;
    struct script *scripts;
    struct duel *duels;

    enum phase phase;
    int enrolling;       /* duels that have begun to enrol */
    int begun;           /* duels that have begun to take their seats */
    int64_t progress_ns; /* when the server last did something that we waited for */
    int64_t swept_ns;
    bool vetted;
    bool failed;
    bool interrupted;

    int64_t stake;
    uint32_t run_id; /* in every username, so that each run has fresh wallets */

    int64_t pace_began_ns;
    int64_t next_slot;
    int64_t window_ns; /* its real length */
    struct stats tally;
};

static inline int64_t load_now_ns(void)
{
    return (int64_t)uv_hrtime();
}

/* The most moves that the warm-up and the window ask of one match. */
static inline int plan_plies(const struct load_plan *plan)
{
    return (plan->rate * (plan->warm_up_s + plan->window_s) + plan->matches - 1) / plan->matches;
}

/* Gives the run up, which still ends its matches. Only the first reason is printed. */
__attribute__((format(printf, 2, 3))) void load_fail(struct load *load, const char *format, ...);
