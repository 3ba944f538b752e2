/* A lobby that is ours: follows the roster, runs the ready check, and starts the match
 * or unseats players. */
#pragma once

#include "lobby/runtime/live_match.h"

void pregame_advance(struct live_match *live);
void pregame_loaded(struct live_match *live, const struct match_record *record);
void pregame_unseated(struct live_match *live, const struct write *write);

void pregame_begin_check(struct live_match *live, bool excused);

/* Shows the seat the ready check that is running, or that it waits for the host. */
void pregame_show_check(struct live_match *live, int seat);

/* The seat has confirmed, or its pings have something new to show. */
void pregame_measure(struct live_match *live, int seat, int64_t at_ms);

/* Tells a seat that has yet to pass what its pings have measured. */
void pregame_show_connection(struct live_match *live, int seat);

/* Whether all have passed the ready check, so that only their statuses remain to be read. */
bool pregame_may_start(const struct live_match *live);
