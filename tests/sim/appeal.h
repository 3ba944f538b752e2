/* Holds an owner's decisions against the dossier: nobody loses through our fault, and nobody gains
 * time or a refund through their own. The rules are restated here, and share no code or constant
 * with lobby/. */
#pragma once

#include <stdint.h>

#include "lobby/match/event.h"
#include "tests/sim/dossier.h"

struct node;

enum {
    APPEAL_CROWD_PAUSES_MAX = 3,
    APPEAL_DISCONNECT_PAUSES_MAX = 3,
    /* All of a match's players who drop within this time of each other were cut off by us. */
    APPEAL_TOGETHER_MS = 2000,
    /* How far the runtime's date for an outage may be from the true one. */
    APPEAL_SLACK_MS = 3000,
};

/* The least that is left of `whole_ms` after a pause. */
int64_t appeal_floor_ms(int64_t whole_ms);

/* The owner is sending `event` to the store for the first time. */
void appeal_decision(struct dossier *dossier, const struct node *node, const struct event *event);

/* `event` has been stored: does it give the turn the right time? With `same_turn`, it put out
 * another seat than the mover. */
void appeal_clock(struct dossier *dossier, const struct event *event, bool same_turn);
