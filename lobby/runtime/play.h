/* An open table after the start: commits what the referee decides, and announces it. */
#pragma once

#include "lobby/match/referee.h"
#include "lobby/runtime/live_match.h"

void play_advance(struct table *table);

/* Starts the write for a decision, with the payout if it ends the match. */
void play_commit(struct table *table, const struct decision *decision, int64_t caused_ms);

/* The only place where an event is applied and announced. */
void play_committed(struct table *table, const struct write *write);
