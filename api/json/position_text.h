/* Writes a position and its hints as JSON text. They go out on every turn and hold no user's text,
 * so they are written without a JSON tree. */
#pragma once

#include <stdbool.h>

#include "engine/position.h"

/* Shows all that `position` holds. A game that is `over` has no legal moves. For free(). */
char *position_text(const struct position *position, bool over);

/* The JSON `object`, which is not empty, with `position`, `paths` and `effects` added for the seat
 * to move. For free(). Sets `effect_count`, which is what the work grows with. */
char *position_text_add_hints(const char *object, const struct position *position, bool over,
                              int *effect_count);
