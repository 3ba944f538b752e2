/* An open table before the start: follows the roster, runs the ready check, and starts the match
 * or unseats players. */
#pragma once

#include <stdbool.h>

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/store.h"

void pregame_advance(struct table *table);
void pregame_loaded(struct table *table, const struct match_record *record);
void pregame_unseated(struct table *table, const struct write *write);

void pregame_begin_check(struct table *table, bool excused);

/* Shows the seat the ready check that is running. */
void pregame_show_check(struct table *table, int seat);

/* The seat has confirmed, or its link has something new to show. */
void pregame_measure(struct table *table, int seat, int64_t at_ms);

/* Tells a seat that has yet to pass what its pings have measured. */
void pregame_show_connection(struct table *table, int seat);
