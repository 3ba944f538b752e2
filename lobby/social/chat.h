/* Chat among a match's players. migrations/functions/chat.sql has its other limits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"

enum {
    CHAT_CHARACTERS_MAX = 200
};

/* Gives rows as an action does. */
void chat_read(struct pg_call call, int64_t player_id, int64_t match_id);

/* Beside its code, the refusal `silenced` has `until`, and `rate_limited` has `wait_ms`. */
void chat_say(struct action action, int64_t player_id, int64_t match_id, const char *text);

void chat_mute(struct action action, int64_t player_id, int64_t match_id, bool muted);

/* `note` may be NULL. */
void chat_report(struct action action, int64_t player_id, int64_t match_id, int64_t accused_id,
                 const char *note);
