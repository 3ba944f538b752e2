/* The timetable of moves. Slots are evenly spaced, and go to the matches in rotation. */
#pragma once

#include "ops/loadgen/state.h"

/* When the duel's offered move number `offer`, from 0, is due. */
int64_t pace_due_ns(const struct duel *duel, int offer);

int64_t pace_window_start_ns(const struct load *load);
int64_t pace_window_end_ns(const struct load *load);
bool pace_in_window(const struct load *load, int64_t at_ns);

/* Offers each move that is due before `until_ns` to its match. */
void pace_offer(struct load *load, int64_t until_ns);
