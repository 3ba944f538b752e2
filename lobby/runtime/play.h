/* An open match after its start: commits what the referee decides, and announces it. */
#pragma once

#include "lobby/runtime/live_match.h"

void play_advance(struct live_match *live);

/* Starts the write for a decision, with the payout if it ends the match. */
void play_commit(struct live_match *live, const struct decision *decision, int64_t caused_ms);

/* The only place where an event is applied and announced. */
void play_committed(struct live_match *live, const struct write *write);
