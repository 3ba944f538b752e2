#include "ledger/pg/socket_poll.h"

#include <stdlib.h>

#include "engine/base/memory.h"

bool pg_watch_set(struct pg_watch *watch, uv_loop_t *loop, int socket, int events,
                  uv_poll_cb on_ready, void *context)
{
    if (watch->poll == NULL) {
        uv_poll_t *poll = memory_allocate(sizeof *poll);
        if (socket < 0 || uv_poll_init(loop, poll, socket) != 0) {
            free(poll);
            return false;
        }
        poll->data = context;
        watch->poll = poll;
    }
    if (watch->events == events) {
        return true;
    }
    watch->events = events;
    return uv_poll_start(watch->poll, events, on_ready) == 0;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle);
}

void pg_watch_drop(struct pg_watch *watch)
{
    if (watch->poll != NULL) {
        uv_close((uv_handle_t *)watch->poll, on_closed);
    }
    *watch = (struct pg_watch){0};
}
