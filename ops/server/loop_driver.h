/* Steps the runtime once per turn of a libuv loop, after the sockets have been read, and keeps the
 * loop from sleeping past the runtime's next wake-up.
 *
 * Waking up costs more than judging a move. So between two batches a busy node sleeps, and only a
 * timer or the database wakes it; what players sent meanwhile is then read in one turn. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "api/api.h"
#include "lobby/runtime/histogram.h"
#include "lobby/runtime/runtime.h"
#include "ops/server/pools.h"

struct loop_driver {
    struct runtime *runtime;
    struct api *api;
    const struct pools *pools;
    void (*on_step)(void *context);
    void *context;

    /* For each turn of the loop, the longest that input can have gone unread. */
    struct histogram lag_ms;

    uv_prepare_t before_poll;
    uv_check_t after_poll;
    uv_timer_t alarm;
    int64_t alarm_ms;
    int64_t poll_began_ms;
    uint64_t turn_began_ns; /* 0 before the first */
    uint64_t idle_ns;       /* libuv's total by then */
    int64_t may_sleep_ms;
};

/* Set the first five fields first. */
void loop_driver_start(struct loop_driver *driver, uv_loop_t *loop);
void loop_driver_close(struct loop_driver *driver);
