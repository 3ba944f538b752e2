/* What the engine found in a game, as JSON. The caller frees the text. */
#pragma once

#include "engine/ai/help_signs.h"

/* For players: an array with an object for each move. */
char *review_text(const struct played_duel *duel, const struct reviewed_move *review);

/* For store_analyses(): an array with an object for each position. */
char *help_signs_text(const struct help_signs *signs);
