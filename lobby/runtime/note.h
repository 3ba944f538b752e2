/* What the runtime saw of a player that no event records, for the match's timeline. Nothing is ever
 * decided by a note, and none is made for a pong or a move that went as it should. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/heartbeat.h"
#include "lobby/match/status.h"

enum note_kind {
    NOTE_ATTACHED,  /* new_address */
    NOTE_DETACHED,  /* code, close_code, trips, quiet_ms, return_ms */
    NOTE_SILENT,    /* trips, quiet_ms, return_ms */
    NOTE_HEARD,     /* after a silence; quiet_ms */
    NOTE_SLOW,      /* the round trip became too slow; trips */
    NOTE_REFUSED,   /* code, and ply and said if is_move */
    NOTE_UNTIMELY,  /* likewise, but refused because the match was not in play */
    NOTE_DELAYED,   /* the move `seq` took us delay_ms to announce */
    NOTE_EXPIRED,   /* a deadline ended the match, delay_ms before that was announced */
    NOTE_CONNECTED, /* the socket that held the seat at the end; trips, quiet_ms */
};

enum {
    /* A move that takes this long from receipt to announcement is worth a note. */
    NOTE_DELAY_MIN_MS = 500,
    NOTE_SAID_SIZE = 24,
};

struct note {
    enum note_kind kind;
    enum status status; /* paused from the moment that the clocks stop, stored or not */
    int64_t match_id;
    int64_t player_id;
    int64_t at_ms;
    int64_t deadline_ms; /* of the turn, or NEVER_MS */
    uint32_t seq;        /* of the last event before it */

    int close_code;
    const char *code; /* static */
    struct round_trips trips;
    int64_t quiet_ms;  /* since the socket was last heard */
    int64_t return_ms; /* left to come back, or -1 */
    int64_t delay_ms;
    int64_t ply;
    bool is_move;
    bool new_address;          /* not that of the seat's last socket */
    char said[NOTE_SAID_SIZE]; /* the client's own bytes */
};
