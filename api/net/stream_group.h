/* What the streams of one server or client share. Its owner closes the scheduler. */
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "api/net/counters.h"
#include "api/net/scheduler.h"

/* The most that one socket is read in a turn. Reading stops while as much waits to be taken. */
enum {
    STREAM_READ_BYTES = 16 * 1024
};

struct stream_group {
    uv_loop_t *loop;
    struct scheduler scheduler;
    struct net_counters counters;
    TAILQ_HEAD(, stream) backlog; /* oldest first; see stream_backlog_ms */
    char read_buffer[STREAM_READ_BYTES];
};

void stream_group_init(struct stream_group *group, uv_loop_t *loop);
