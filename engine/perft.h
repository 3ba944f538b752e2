/* Counts move sequences, to compare one move generator with another. */
#pragma once

#include <stdint.h>

#include "engine/position.h"

/* Classic counts to this depth fit 64 bits. No count that does not would ever finish. */
enum {
    PERFT_DEPTH_MAX = 9
};

/* The sequences of exactly `depth` legal moves. A win ends a sequence, and no draw does. */
uint64_t perft_count(const struct position *position, int depth);
