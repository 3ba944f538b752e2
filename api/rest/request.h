/* One REST request, from its route to its reply.
 *
 *     router -> body -> remembered reply, or the log of a read -> handler -> (statement -> step)*
 * -> reply
 *
 * A handler or a step ends by replying, which frees the request, or by sending one statement
 * through request_read, request_write or request_act. If that statement fails, the reply is sent
 * for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>
#include <uv.h>

#include "api/json/ids.h"
#include "api/json/problem.h"
#include "api/rest/reply.h"
#include "engine/base/digest.h"
#include "ledger/pg/call.h"
#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"

/* Who may use a route, a bit each. */
enum access {
    ACCESS_PROBE = 1 << 0,   /* anyone, on either listener */
    ACCESS_PUBLIC = 1 << 1,  /* anyone */
    ACCESS_SIGN_IN = 1 << 2, /* anyone, while the database answers */
    ACCESS_SANDBOX = 1 << 3, /* likewise, or as other bits say; exists only in a sandbox */
    /* Whoever signs with the provider's secret; the route exists only if there is one. */
    ACCESS_IDENTITY_PROVIDER = 1 << 4,
    ACCESS_PAYMENT_PROVIDER = 1 << 5,
    ACCESS_PLAYER = 1 << 6,

    ACCESS_FINANCE = 1 << (7 + ROLE_FINANCE),
    ACCESS_AUDITOR = 1 << (7 + ROLE_AUDITOR),
    ACCESS_OPS = 1 << (7 + ROLE_OPS),
    ACCESS_SUPPORT = 1 << (7 + ROLE_SUPPORT),

    ACCESS_STAFF = ACCESS_FINANCE | ACCESS_AUDITOR | ACCESS_OPS | ACCESS_SUPPORT,
};

static inline unsigned access_of_role(enum role role)
{
    return (unsigned)ACCESS_FINANCE << (role - ROLE_FINANCE);
}

struct rest_request;

/* A feature's table of these ends with one whose method is NULL. */
struct route {
    const char *method;
    const char *path; /* may hold one id: a match's {id}, a {player_id}, and so on */
    unsigned access;
    void (*handle)(struct rest_request *request); /* NULL for the WebSocket */
};

/* Where every request's statements and offloaded work run. */
struct request_pools {
    uv_loop_t *loop;
    struct pg_pool *reads;
    struct pg_pool *writes;
    bool closed;
};

enum {
    IDEMPOTENCY_KEY_SIZE = 256
};

typedef void (*request_step_fn)(struct rest_request *request, const PGresult *rows);

struct rest_request {
    const struct route *route;
    const void *deps; /* what the route's feature depends on: see api/routes/routes.h */
    struct reply_target target;
    int64_t path_id;      /* 0 if nothing could have the id that the path gives */
    struct caller caller; /* on a player's route */
    struct member member; /* on a staff route */
    json_t *body;         /* of a POST; an empty object if none was sent */
    char *event_text;     /* as a provider sent it; a payment's handler runs even with no `body` */
    int page_size;        /* of a list, from pagination_read */
    void *state;          /* what a handler keeps between its steps, if anything */
    void (*free_state)(void *state);

    /* The rest is private to api/rest. */
    const struct request_pools *pools;
    char *query;
    struct buffer raw_body; /* until the caller is admitted */
    struct problem body_problem;
    struct {
        char key[IDEMPOTENCY_KEY_SIZE]; /* "" if there is none */
        char caller[ID_TEXT_SIZE];      /* whose key it is */
        char *path;
        char fingerprint[DIGEST_SIZE]; /* tells a repeat from another use of the key */
    } idempotency;
    int attempts;
    request_step_fn step;
    struct {
        int status;
        char code[REFUSAL_CODE_SIZE]; /* "" unless it is a refusal */
        char *body;
        char *record;
    } staged;
};

/* For the router, in this order. The body is only copied until its sender has been admitted, so
 * that a stranger costs no parsing or hashing. */
struct rest_request *request_new(const struct request_pools *pools,
                                 const struct reply_target *target, const struct route *route,
                                 int64_t path_id, const struct http_request *http);
/* False if the Idempotency-Key is not a valid one. */
bool request_copy_key(struct rest_request *request, const struct http_request *http);
void request_copy_body(struct rest_request *request, const struct http_request *http);
void request_parse_body(struct rest_request *request);

/* Replays the reply that is remembered under the key, or runs the handler. */
void request_begin(struct rest_request *request);
/* For a problem that is not remembered under the key. */
void request_reject(struct rest_request *request, struct problem problem);
/* For a request that was answered through its target. */
void request_free(struct rest_request *request);
/* For an action that ran outside the pools, with the idempotency record of request_stage. */
void request_reply_action(struct rest_request *request, const PGresult *rows);

struct pg_call request_read(struct rest_request *request, request_step_fn step);
struct pg_call request_write(struct rest_request *request, request_step_fn step);

/* These two reply by themselves: with the JSON that the statement gives, or with its refusal. */
struct pg_call request_show(struct rest_request *request);
struct action request_act(struct rest_request *request);

enum {
    QUERY_VALUE_SIZE = 64
};

enum http_query_result request_query(const struct rest_request *request, const char *name,
                                     char value[QUERY_VALUE_SIZE]);
enum http_query_result request_query_sized(const struct rest_request *request, const char *name,
                                           char *value, size_t value_bytes);

/* For a route that refuses a parameter which it does not know. `taken` starts at 0. Gives NULL if
 * it is absent, or blank as a form leaves it. One that cannot be decoded reads as "", which nothing
 * accepts. */
const char *request_query_take(const struct rest_request *request, const char *name,
                               char value[QUERY_VALUE_SIZE], size_t *taken);
/* A misspelt bound that was ignored would give a wrong figure that looks right. */
bool request_query_took_all(const struct rest_request *request, size_t taken,
                            struct problem *problem);

/* For a request that has had no effect. These take `json`. */
void request_reply(struct rest_request *request, int status, json_t *json);
void request_reply_text(struct rest_request *request, const char *json_text);
void request_fail(struct rest_request *request, struct problem problem);

/* For an effect that is decided in C: stage the reply, commit the idempotency record that this
 * returns (NULL without a key) with the effect, and finish. If that commit lost a race, the handler
 * runs again.
 */
const char *request_stage(struct rest_request *request, int status, json_t *json);
void request_finish(struct rest_request *request, bool committed);

/* Finishes by itself, for a statement that gives one boolean: whether it committed. */
struct pg_call request_commit(struct rest_request *request);

/* The part of a request that only computes, which runs on libuv's threads so that the loop goes on.
 * Each follows a read of the database that costs as much, so the pools bound what waits there. */
struct offload {
    /* On a thread, with a copy of the rows. It may touch only `context` and what never changes. */
    void (*run)(void *context, const PGresult *rows);
    /* The request's next step. If the node has closed meanwhile, the request fails instead. */
    void (*step)(struct rest_request *request, void *context);
    void (*release)(void *context);
    void *context;
};

void request_offload(struct rest_request *request, const PGresult *rows, struct offload offload);
