/* An open table before the start: follows the roster, runs the ready check, and starts the match
 * or unseats players. */
#pragma once

#include <stdbool.h>

#include "lobby/host/record.h"
#include "lobby/host/store.h"
#include "lobby/host/table.h"

void gather_advance(struct table *table);
void gather_loaded(struct table *table, const struct record *record);
void gather_unseated(struct table *table, const struct write *write);

void gather_begin_check(struct table *table, bool excused);

/* Shows the seat the ready check that is running. */
void gather_show_check(struct table *table, int seat);

/* The seat has confirmed, or its link has something new to show. */
void gather_measure(struct table *table, int seat, int64_t at_ms);

/* Tells a seat that has yet to pass what its pings have measured. */
void gather_show_connection(struct table *table, int seat);
