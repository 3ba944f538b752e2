/* Notices when all of one match's players drop together, which points at our network however quiet
 * the node is. A player has dropped when their socket closes, or leaves a ping unanswered. */
#pragma once

#include <stdbool.h>

#include "lobby/match/referee.h"
#include "lobby/runtime/live_match.h"

/* Within an advance: holds the match if all have dropped, and nobody has been told of any of it. */
void disconnect_check(struct table *table);

/* Within an advance, once `expiry` has passed: whether its loser was not cut off with the others.
 */
bool disconnect_is_ruled_out(struct table *table, const struct expiry *expiry);

/* Within an advance: whether the match is held for a drop that may yet prove part of a mass drop,
 * which gives more. */
bool disconnect_awaits_crowd(struct table *table);
