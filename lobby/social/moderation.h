/* The queue of reports about chat, and what support does about them. */
#pragma once

#include <stdint.h>

#include "lobby/accounts/staff.h"

enum chat_decision {
    CHAT_DISMISS,
    CHAT_SILENCE,
    CHAT_SUSPEND,
};

enum {
    SILENCE_DAYS_MAX = 365
};

/* The decision, or -1. */
int chat_decision_named(const char *name);

/* Each gives up to `most` rows of JSON: the open ones oldest first, the decided newest first. */
void moderation_open_reports(struct pg_call call, int64_t after, int most);
void moderation_decided_reports(struct pg_call call, int64_t before, int most);

/* A report with its context. Gives rows as an action does. */
void moderation_report(struct pg_call call, int64_t report_id);

/* One JSON value, which is null if there is no such player. */
void moderation_conduct(struct pg_call call, int64_t player_id);

/* `days` is 0 unless it is a silence. */
void moderation_decide(struct staff_action staff_action, int64_t report_id,
                       enum chat_decision decision, int64_t days);
void moderation_unsilence(struct staff_action staff_action, int64_t player_id);
