/* Polls a socket that libpq owns. libpq may close or replace it in any call, even under the same
 * number, so a watch is cheap to drop and never outlives one socket. */
#pragma once

#include <stdbool.h>

#include <uv.h>

/* Starts zeroed. */
struct pg_watch {
    uv_poll_t *poll; /* on the heap, since closing it takes a turn of the loop */
    int events;
};

/* Polls `socket` for `events`, with `context` as the handle's data. Asking again for the same
 * events costs nothing. False if the socket cannot be polled. */
bool pg_watch_set(struct pg_watch *watch, uv_loop_t *loop, int socket, int events,
                  uv_poll_cb on_ready, void *context);

/* Safe to repeat. */
void pg_watch_drop(struct pg_watch *watch);
