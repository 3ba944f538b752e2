/* Notices when players drop together, which points at our network: all the players of one match,
 * however quiet the node is, or most of the node's staked players (a mass disconnect). A player has
 * dropped when their socket closes, or leaves a ping unanswered. */
#pragma once

#include "lobby/runtime/live_match.h"

enum {
    MASS_DISCONNECT_WINDOW_MS = 5000
};

/* These three are for use within an advance. */

/* Pauses the match if all have dropped, and nobody has been told of any of it. */
void joint_disconnects_pause_if_all_dropped(struct live_match *live);

/* Once `expiry` has passed: whether we know that its loser was not cut off with others. */
bool joint_disconnects_allow_forfeit(struct live_match *live, const struct expiry *expiry);

/* Whether the match is paused for a drop that may yet prove part of a mass disconnect, which gives
 * its players more. */
bool joint_disconnects_may_prove_mass(struct live_match *live);

/* Counts players, and their distinct addresses up to the number that matters. */
struct headcount {
    size_t players;
    size_t distinct;
    size_t enough;
    uint64_t *addresses;
};

struct mass_disconnect_scan {
    int64_t next_ms;
    int64_t reset_ms; /* earlier drops belong to an incident that is over */

    /* From begin to end. */
    struct headcount staked;
    struct headcount dropped;
    int64_t from_ms;
    int64_t to_ms;
    int64_t first_symptom_ms;
};

void mass_disconnect_reset(struct mass_disconnect_scan *scan, int64_t now_ms);

/* False if no scan is due. Otherwise count each open match, then end the scan. */
bool mass_disconnect_begin(struct mass_disconnect_scan *scan, const struct node_view *node,
                           int64_t now_ms);
void mass_disconnect_count(struct mass_disconnect_scan *scan, const struct live_match *live);

/* The first symptom of a mass disconnect, or NEVER_MS. Sets whether there are players enough for
 * one. */
int64_t mass_disconnect_end(struct mass_disconnect_scan *scan, bool *possible);
