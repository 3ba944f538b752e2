/* What counts against an address's or an account's rate, and for how many requests.
 *
 * A limiter keeps one rate for each of many keys. A key may run ahead of the rate by a burst, and
 * is forgotten once it is no longer ahead. The caller supplies the time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LIMITER_BURST_S = 10,
    /* Past this the oldest key is forgotten, which errs on the side of letting it in. */
    LIMITER_KEYS_MAX = 100000,
};

enum {
    /* Each of these counts as one request more. */
    RATE_LOOP_US = 1000,
    RATE_DATABASE_US = 5000,
    RATE_REPLY_BYTES = 32 * 1024,
    /* Or the time of so many token look-ups, if that is longer: a slow database is not a costly
     * request. */
    RATE_LOOK_UPS = 4,
    /* A statement that took longer was most likely kept waiting by something else. */
    RATE_STATEMENT_MAX_US = 500000,
    /* So many static files, control frames or fragments count as one. */
    RATE_LIGHT_PARTS = 10,

    /* A client that is over its rate by more than this many a second gets its replies late. The
     * delay is below the time that load balancers give a probe. */
    RATE_EXCESS_PER_S = 100,
    RATE_DELAY_MS = 500,
};

struct allowance;

/* Starts zeroed but for these two. */
struct limiter {
    int64_t per_s; /* 0 for no limit */
    uint64_t salt; /* random, so that clients cannot choose keys that collide */
    struct allowance *allowances;
};

/* Counts one, unless that would pass the limit. After a refusal, a second's wait is enough. */
bool limiter_allow(struct limiter *limiter, uint64_t key, int64_t now_ms);

/* The same for something light, of which `parts` count as one. */
bool limiter_allow_part(struct limiter *limiter, uint64_t key, int parts, int64_t now_ms);

/* Counts `more` for work that is done already. That may pass the limit, but not by so much that a
 * second's wait is too little. Returns how many were counted. */
int limiter_charge(struct limiter *limiter, uint64_t key, int64_t more, int64_t now_ms);

void limiter_sweep(struct limiter *limiter, int64_t now_ms);

struct rate_limits {
    struct limiter addresses; /* requests, and the other work that is counted as requests */
    struct limiter accounts;  /* requests */
    struct limiter messages;  /* by account */
    struct limiter excess;    /* requests over a rate, by client */
    int64_t look_up_us;       /* the moving average of a request's token look-up */
};

/* Each rate is a second's, or 0 for no limit. */
struct rate_limits rate_limits_new(int64_t address_rate, int64_t account_rate,
                                   int64_t message_rate);
void rate_limits_sweep(struct rate_limits *limits, int64_t now_ms);
void rate_limits_free(struct rate_limits *limits);

/* The number under which a client takes its share of the loop and of the pools. Never 0. */
uint64_t client_of_address(uint64_t address);
uint64_t client_of_player(int64_t player_id);
uint64_t client_of_staff(int64_t member_id);
uint64_t client_of_proxy(void);

/* Counts `more` requests for work on the loop. A socket's work never counts against its account's
 * messages, so it cannot cost a seat. */
void rate_limits_charge_client(struct rate_limits *limits, uint64_t client, uint64_t more,
                               int64_t now_ms);

/* A request's token took this long to look up, which is the same work for every request. */
void rate_limits_note_look_up(struct rate_limits *limits, uint64_t cost_us);
/* How many requests more a statement that took this long counts as. */
uint64_t rate_limits_statement_cost(const struct rate_limits *limits, uint64_t cost_us);
