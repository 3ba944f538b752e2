/* Authenticates sockets. All the tokens that wait are looked up by one statement, so a token waits
 * for a round trip or two however many others come, and an address that is over its rate can still
 * prove to be a seated player's.
 *
 * What a socket sends meanwhile is kept with its time of receipt, and the runtime enforces no
 * deadline that it might have met. A look-up that fails is tried again: giving up could cost a
 * stake. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#include <uv.h>

#include "api/ws/session.h"
#include "lobby/runtime/runtime.h"

enum {
    AUTH_BATCH_MAX = 128,
    AUTH_WAITING_MAX = 50000,
    AUTH_RETRY_MS = 100,
    /* Past either of these, a socket is not read until its token has been checked. */
    AUTH_KEPT_MESSAGES_MAX = 8,
    AUTH_KEPT_BYTES_MAX = 1024,
    /* The longest wait for a share of the loop that is allowed for. A sender can lengthen its own.
     */
    AUTH_BACKLOG_MAX_MS = 1000,
};

struct auth_queue {
    STAILQ_HEAD(, token_check) waiting; /* oldest first */
    size_t count;
    int in_flight;      /* the first so many */
    int64_t backlog_ms; /* the longest that one waited to be read, since none was waiting here */
    uv_timer_t retry;
    bool closed;
};

void auth_init(struct api *api, uv_loop_t *loop);
void auth_close(struct api *api);

/* For the message that is being read, which may have waited for its share of the loop. */
struct receipt_time auth_receipt_time(const struct session *session);

/* Tells the runtime how far back there is input that it has not been given. */
void auth_tell_runtime(struct api *api);

void auth_begin(struct session *session, const char *token, bool within_rate);

/* These two are for a session whose token is being checked. It lives until then, even if closed. */
void auth_keep(struct session *session, const struct websocket_message *message);
void auth_note_close(struct session *session, uint16_t code);
