/* A player's account, and what keeps them safe. Reads give one row of JSON text, which is NULL for
 * a player who does not exist. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/seating/region.h"

enum {
    COOLING_DAYS_MIN = 1,
    COOLING_DAYS_MAX = 42,
    EXCLUSION_MONTHS_MIN = 6,
    EXCLUSION_MONTHS_MAX = 1200,
};

void responsible_gaming_account(struct pg_call call, int64_t player_id);
void responsible_gaming_activity(struct pg_call call, int64_t player_id);
void responsible_gaming_budgets(struct pg_call call, int64_t player_id);

/* Rows of id and username, for up to `most` blocked players with an id below `before`. */
void responsible_gaming_blocks(struct pg_call call, int64_t player_id, int64_t before, int most);

void responsible_gaming_accept_terms(struct action action, int64_t player_id, const char *version);

/* `budgets` is a JSON object from budget names to a limit or null. */
void responsible_gaming_set_budgets(struct action action, int64_t player_id, const char *budgets);

void responsible_gaming_cool_off(struct action action, int64_t player_id, int64_t days);
void responsible_gaming_exclude(struct action action, int64_t player_id, int64_t months);
void responsible_gaming_block(struct action action, int64_t player_id, int64_t other_id,
                              bool blocked);
void responsible_gaming_close(struct action action, int64_t player_id);

/* One without a birth date or a region withdraws a verification. */
struct verification {
    int64_t player_id;
    const char *birth_date;
    char region[REGION_SIZE];
};

/* The identity provider's verdict. `person_id`, which may be NULL, is its id for the human. */
void responsible_gaming_verify(struct action action, const struct verification *verification,
                               int64_t decided_unix_ms, const char *person_id);
