/* Fair-play flags, which the database raises: see migrations/functions/fair_play.sql. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/accounts/staff.h"

/* `note` may be NULL. */
void flags_report(struct action action, int64_t player_id, int64_t match_id, int64_t accused_id,
                  const char *note);

/* A row of JSON for each flag with this status, or if `player_id` is not 0 for each of theirs. */
void flags_list(struct pg_call call, const char *status, int64_t player_id, int64_t before,
                int most);

/* A flag with its evidence. Gives rows as an action does. */
void flags_read(struct pg_call call, int64_t flag_id);

void flags_decide(struct staff_action staff_action, int64_t flag_id, bool confirmed);
