/* Authenticates sockets, and closes those whose token has been revoked on any node.
 *
 * All the tokens that wait are looked up by one statement, so a token waits for a round trip or two
 * however many others come, and an address that is over its rate can still prove to be a seated
 * player's.
 *
 * What a socket sends meanwhile is kept with its time of receipt, and the runtime enforces no
 * deadline that it might have met. A look-up that fails is tried again: giving up could cost a
 * stake. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#include <uv.h>

#include "api/rest/rate_limits.h"
#include "api/ws/sessions.h"
#include "ledger/pg/pool.h"
#include "lobby/runtime/runtime.h"

struct socket_auth {
    /* Set these, zero the rest, and call socket_auth_init. */
    struct sessions *sessions;
    struct runtime *runtime;
    struct pg_pool *tokens; /* for look-ups */
    struct pg_pool *reads;  /* for revocations */
    struct limiter *message_rate;
    /* What happened to a socket while its token was being looked up, in order. */
    void (*on_message)(struct session *session, const struct websocket_message *message,
                       struct receipt_time received);
    void (*on_closed)(struct session *session, uint16_t code);

    STAILQ_HEAD(, token_check) waiting; /* oldest first */
    size_t count;
    int in_flight;      /* the first so many */
    int64_t asked_ms;   /* since when the database has owed an answer, or 0 */
    int64_t backlog_ms; /* the longest that one waited to be read, since none was waiting here */
    uv_timer_t retry;
    bool closed;

    uint64_t sign_outs;     /* heard of so far */
    bool revocation_failed; /* so all sockets are to be checked again */
};

void socket_auth_init(struct socket_auth *auth, uv_loop_t *loop);
void socket_auth_close(struct socket_auth *auth);

/* For the message that is being read, which may have waited for its share of the loop. */
struct receipt_time socket_auth_receipt_time(const struct socket_auth *auth,
                                             const struct session *session);

/* Tells the runtime how far back there is input that it has not been given. */
void socket_auth_report_backlog(const struct socket_auth *auth);

/* Sets the session's token_check until the answer comes, or closes the socket. */
void socket_auth_begin(struct socket_auth *auth, struct session *session, const char *token,
                       bool within_rate);

/* These two are for a session whose token is being checked. It lives until then, even if closed. */
void socket_auth_keep_message(const struct socket_auth *auth, struct session *session,
                              const struct websocket_message *message);
void socket_auth_keep_close(struct session *session, uint16_t code);

/* This player, or with 0 anyone, may have signed out: asks the database about their tokens. */
void socket_auth_signed_out(struct socket_auth *auth, int64_t player_id);

/* Now and then. Asks again if that failed. */
void socket_auth_tick(struct socket_auth *auth);
