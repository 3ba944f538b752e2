/* Staff: their roles and tokens, and what they do. Every staff action is logged, with its reason,
 * in the transaction that does it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/pg/call.h"
#include "lobby/accounts/responsible_gaming.h"

enum role {
    ROLE_FINANCE,
    ROLE_AUDITOR,
    ROLE_OPS,
    ROLE_SUPPORT,
};

enum {
    STAFF_NAME_SIZE = 65,
    STAFF_REASON_MAX = 1000,
};

struct member {
    int64_t id;
    char name[STAFF_NAME_SIZE];
    enum role role;
    bool expired;
};

const char *role_name(enum role role);

/* The role, or -1. */
int role_named(const char *name);

bool staff_name_valid(const char *name);

/* One line of text that says something. */
bool staff_reason_valid(const char *reason);

void staff_look_up(struct pg_call call, const char *token);

/* False if no current member has the token. */
bool staff_read_member(const PGresult *rows, struct member *member);

struct log_entry {
    int64_t id;
    const char *at;
    const char *actor;
    const char *action;
    const char *subject; /* or NULL */
    const char *reason;
};

/* Up to `most` entries with an id below `before`, newest first. */
void staff_log(struct pg_call call, int64_t before, int most);
struct log_entry staff_read_log(const PGresult *rows, int row);

struct staff_action {
    struct action action;
    int64_t member_id;
    const char *reason;
};

void staff_verify(struct staff_action staff_action, const struct verification *verification);
void staff_suspend(struct staff_action staff_action, int64_t player_id, bool suspended);
void staff_pause_staking(struct staff_action staff_action, bool paused);
