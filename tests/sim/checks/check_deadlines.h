/* Checks an owner's decisions against the model: nobody loses through our fault, and nobody gains
 * time or a refund through their own. The rules are restated here, and share no code or constant
 * with lobby/. */
#pragma once

#include <stdint.h>

#include "lobby/match/event.h"
#include "tests/sim/checks/match_model.h"

struct node;

enum {
    MODEL_MASS_DISCONNECTS_MAX = 3,
    MODEL_DISCONNECTS_MAX = 3,
    /* All of a match's players who drop within this time of each other were cut off by us. */
    MODEL_TOGETHER_MS = 2000,
    /* How far the runtime's date for an outage may be from the true one. */
    MODEL_SLACK_MS = 3000,
};

/* The least that is left of `whole_ms` after a pause. */
int64_t model_floor_ms(int64_t whole_ms);

/* The owner is sending `event` to the store for the first time. */
void check_decision(struct match_model *model, const struct node *node, const struct event *event);

/* `event` has been stored: does it give the turn the right time? With `same_turn`, it put out
 * another seat than the mover. */
void check_clock(struct match_model *model, const struct event *event, bool same_turn);
