/* One round of pairing, on any node:
 *
 *     read the tickets -> pair them -> read those players' status -> judge it -> commit
 *
 * Each part of the commit counts only if its tickets and accounts are unchanged. A round that fails
 * at any step is dropped, and the next one makes up for it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>

#include "ledger/pg/call.h"
#include "lobby/seating/eligibility.h"
#include "lobby/seating/pairing.h"

enum {
    ROUND_TICKETS_MAX = 2000,
    ROUND_PARTIES_MAX = 64,
};

/* Starts zeroed, and is again after round_clear. */
struct round {
    struct ticket *tickets;
    size_t ticket_count;
    struct party parties[ROUND_PARTIES_MAX];
    size_t party_count;
    json_t *outcome;
};

void round_ask_for_tickets(struct pg_call call, const struct policy *policy);

/* `settings` has the part of the terms that a player does not choose. */
void round_read_tickets(struct round *round, const PGresult *rows, const struct terms *settings,
                        const struct policy *policy);

/* The ticket's owner has a socket on `node`, or has had none for `unseen_ms` and loses it. */
void round_keep(struct round *round, const struct ticket *ticket, int64_t node);
void round_lapse(struct round *round, const struct ticket *ticket, int64_t unseen_ms);

/* Finds parties for up to `seats` players. False if there are none. */
bool round_pair(struct round *round, size_t seats);

void round_ask_for_player_statuses(struct pg_call call, const struct round *round);

/* Gives each party a lobby that `owner` runs, or takes the tickets of those who may not play. */
void round_judge(struct round *round, const PGresult *rows, const struct policy *policy,
                 int64_t owner);

bool round_has_outcome(const struct round *round);
void round_commit(struct pg_call call, const struct round *round);

void round_clear(struct round *round);
