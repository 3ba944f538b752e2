/* A lobby or a match as the store holds it, from one snapshot. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/event.h"
#include "lobby/match/referee.h"
#include "lobby/seating/eligibility.h"
#include "lobby/seating/roster.h"

/* Its pointers belong to whoever hands it out. */
struct record {
    bool found;
    bool damaged; /* found, but not in a form that this program reads */

    struct roster roster; /* a paused match is STATUS_PLAYING here */
    const struct event *events;
    uint32_t event_count;
    int64_t last_event_ago_ms;
    struct decision decided; /* an ending that was to follow them, and found a row locked */
    struct player_status player_statuses[SEATS_MAX]; /* by seat, while readying */

    int32_t epoch;
    int64_t owner;          /* 0 if none */
    int64_t owner_beats;    /* rises with each renewal of the owner's lease */
    const char *socket_url; /* the owner's, or NULL */

    /* How long ago the last owner before this one was last seen, and if it left on purpose. */
    int64_t orphaned_ago_ms;
    bool handed_over;
};
