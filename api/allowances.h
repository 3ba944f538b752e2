/* What counts against an address's or an account's rate, and for how many requests. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/net/server.h"
#include "api/rest/reply.h"

enum {
    /* Each of these counts as one request more. */
    ALLOWANCE_LOOP_US = 1000,
    ALLOWANCE_DATABASE_US = 5000,
    ALLOWANCE_REPLY_BYTES = 32 * 1024,
    /* Or the time of so many token look-ups, if that is longer: a slow database is not a dear
     * request. */
    ALLOWANCE_LOOK_UPS = 4,
    /* A statement that took longer was most likely kept waiting by something else. */
    ALLOWANCE_STATEMENT_MAX_US = 500000,
    /* So many static files, control frames or fragments count as one. */
    ALLOWANCE_LIGHT_PARTS = 10,

    /* A client that is over its rate by more than this many a second gets its replies late. The
     * delay is below the time that load balancers give a probe. */
    ALLOWANCE_EXCESS_PER_S = 100,
    ALLOWANCE_DELAY_MS = 500,
};

/* The number under which a client takes its share of the loop and of the pools. Never 0. */
uint64_t client_of_address(uint64_t address);
uint64_t client_of_player(int64_t player_id);
/* The account, or the address until the token is known. */
uint64_t client_of_asker(const struct asker *asker);

/* For the public listener, with the API as its context. */
struct net_sharing allowances_sharing(void);

/* Count a request, or one of `parts` that make one. On false the client is over its rate, and the
 * asker's reply may have been given a delay. */
bool allowances_admit_address(struct asker *asker, int parts);
bool allowances_admit_account(struct asker *asker);

/* The same as the first, but on false it has answered 429. */
bool allowances_admit_or_refuse(struct asker *asker, int parts);

/* Counts `more` for a request that proved dear: against its account, if known, and its address. */
void allowances_charge(const struct asker *asker, uint64_t more);
void allowances_charge_account(const struct asker *asker, uint64_t more);
void allowances_charge_statement(const struct asker *asker, uint64_t cost_us);

/* A request's token took this long to look up, which is the same work for every request. */
void allowances_note_look_up(struct api *api, uint64_t cost_us);
