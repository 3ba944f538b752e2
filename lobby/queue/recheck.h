/* One pass of judging again those who wait, in a lobby or with a ticket, and whose account has
 * changed:
 *
 *     read what is due -> judge it -> commit
 *
 * Whatever a pass fails to commit stays due. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>

#include "ledger/pg/call.h"
#include "lobby/runtime/store.h"

enum {
    RECHECK_MAX = 64, /* tickets in a pass, and as many lobbies */
};

struct recheck {
    json_t *outcome; /* NULL if nothing was due */
    bool is_full;    /* more may be due */
    struct owned_match
        changed[RECHECK_MAX]; /* the lobbies that lose a player, and their next version */
    size_t changed_count;
};

void recheck_ask(struct pg_call call, int64_t node);

struct recheck recheck_judge(const PGresult *rows, const struct policy *policy);

/* Takes the outcome. */
void recheck_commit(struct pg_call call, struct recheck *recheck);
