/* Who watches which match on this node, and the broadcast of its events to them. The runtime knows
 * none of them. The broadcast runs in rounds:
 *
 *     one read for all watched matches -> a beat -> send, a slice per turn of the loop -> a beat
 *
 * It reads only what has committed, so it works on any node, whoever owns a match, and a move pays
 * nothing for it. The first beat is the players' head start. No round begins before the last is
 * sent, so many spectators fall behind instead of piling work up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/rest/seat_capacity.h"
#include "api/ws/outbound.h"
#include "api/ws/sessions.h"
#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"

struct spectators_options {
    const struct runtime *runtime;
    const struct outbound *outbound;
    struct pg_pool *reads;
    const struct seat_capacity
        *capacity; /* the node takes no more spectators than it has free seats */
};

struct spectators;

struct spectators *spectators_new(uv_loop_t *loop, const struct spectators_options *options);

/* Free them once every session has been detached and the loop has run dry. */
void spectators_close(struct spectators *spectators);
void spectators_free(struct spectators *spectators);

/* Answers an attach to a started public match in which the sender has no seat. */
void spectators_attach(struct spectators *spectators, struct session *session,
                       const struct roster *roster, int64_t after);

/* Answers a request from outside the seats of a watched match, so that it never reaches the
 * runtime. False for any other. */
bool spectators_intercept(struct spectators *spectators, struct session *session,
                          const struct match_request *request);

/* Does nothing if it does not watch that match. */
void spectators_detach(struct spectators *spectators, const struct session *session,
                       int64_t match_id);

/* Before the session is freed. */
void spectators_detach_all(struct spectators *spectators, const struct session *session);
