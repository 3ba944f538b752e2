/* What the parts of the load generator share. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "api/client/rest_client.h"
#include "api/client/ws_client.h"
#include "api/net/buffer.h"
#include "ops/loadgen/load.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

enum {
    LOAD_MATCH_PLAYERS = 2,
    SEATING_AT_ONCE = 64,
    LOAD_ID_SIZE = 32,
    LOAD_TEXT_SIZE = 256,
};

static_assert(LOAD_MATCH_PLAYERS * SEATING_AT_ONCE <= HTTP_CLIENT_TRANSFERS_MAX,
              "all sign in at once");

/* In order. From WARMING to DRAINING no match starts, and none ends but those left to expire.
 * Whole matches start and end while MEASURING, which follows SIGNING_IN. */
enum load_phase {
    PHASE_CHECKING,
    PHASE_SIGNING_IN,
    PHASE_SEATING,
    PHASE_WARMING,
    PHASE_MEASURING,
    PHASE_DRAINING,
    PHASE_ENDING,
    PHASE_DONE,
};

enum load_match_stage {
    LOAD_MATCH_NEW,
    LOAD_MATCH_SEATING,
    LOAD_MATCH_PLAYING,
    LOAD_MATCH_OVER,
};

struct load_player {
    struct load_match *match;
    uint64_t socket;
    char id[LOAD_ID_SIZE];
    char token[LOAD_TEXT_SIZE];
};

struct load_match {
    struct load *load;
    int index;
    enum load_match_stage stage;
    char id[LOAD_ID_SIZE];
    struct load_player players[LOAD_MATCH_PLAYERS];
    struct load_player *by_seat[LOAD_MATCH_PLAYERS];
    const struct load_script *script;
    int sockets; /* that have yet to close */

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

/* Durations, all kept, so that their percentiles are exact. A zeroed set is empty. */
struct samples {
    struct buffer values;
};

struct load_stats {
    int signed_in, seated, started, over;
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
    struct ws_client *ws;
    struct load_script *scripts;
    int script_count;
    struct load_match *matches;

    enum load_phase phase;
    int signing_in;      /* matches that have begun to sign in */
    int begun;           /* of `matches`, those that have begun to take their seats */
    int64_t progress_ns; /* when the server last did something that we waited for */
    int64_t swept_ns;
    bool server_checked;
    bool failed;
    bool interrupted;

    int64_t stake;
    uint32_t run_id; /* in every username, so that each run has fresh wallets */

    int64_t pace_began_ns;
    int64_t next_slot;
    int64_t window_ns; /* its real length */
    struct load_stats stats;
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
