/* A store under test, with what store.h leaves out: a way to set the scene and to see the books.
 * Players have ids from 1 to SUBJECT_PLAYERS, and SUBJECT_FUNDS each. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/store.h"

enum {
    SUBJECT_PLAYERS = 8,
    SUBJECT_FUNDS = 10000,
};

struct subject {
    struct store *store;

    /* Lets the store work, and time pass, for a moment. */
    void (*turn)(struct subject *subject);

    /* Stores `roster` as it is after the player came or went. A new lobby is given its id. False if
     * the lobby, or the account as of `player status`, changed first. */
    bool (*change_seating)(struct subject *subject, struct roster *roster,
                           const struct player_status *player_status, int64_t owner);

    struct player_status (*player_status)(struct subject *subject, int64_t player_id);
    int64_t (*escrow)(struct subject *subject, int64_t match_id);
    void (*fund)(struct subject *subject, int64_t player_id, int64_t amount);

    /* An operator's intervention begins, for `node` or with 0 for any. The store gives it its id.
     */
    void (*intervene)(struct subject *subject, int64_t node, struct intervention intervention);

    /* One at a time; 0 unlocks it. */
    void (*lock_wallet)(struct subject *subject, int64_t player_id);
};

/* Runs the contract. `setup` leaves a fresh `struct subject *` in each test's state. */
int contract_run(int (*group_setup)(void **state), int (*group_teardown)(void **state),
                 int (*setup)(void **state), int (*teardown)(void **state));
