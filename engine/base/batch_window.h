/* How long after sending a batch the next one waits. It grows with the batch, so that a quiet node
 * hardly waits and a busy one fills its batches. `window_ms` is the setting commit-window-ms. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "engine/base/instant.h"

/* For moves. It opens wide from 500 a second, and a lone match plays as fast as it likes. */
static inline int64_t move_window_ms(int64_t window_ms, size_t batch_size)
{
    return min_ms(window_ms, 2 * (int64_t)batch_size);
}

/* For what a match does only a few times: seating, loading, staking and paying. Nearly all that
 * such a statement costs PostgreSQL is for the statement and not its rows, so it waits longer. */
static inline int64_t match_window_ms(int64_t window_ms, size_t batch_size)
{
    return window_ms * min_ms(4, (int64_t)batch_size);
}
