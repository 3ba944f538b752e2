/* Paces a job that runs one pass at a time: every second, and sooner when it is hurried. */
#pragma once

#include <stdbool.h>

#include <uv.h>

enum {
    PACER_EVERY_MS = 1000,
    /* Soon, but late enough for what comes together to be dealt with in one pass. */
    PACER_SOON_MS = 50,
};

struct pacer {
    uv_timer_t timer;
    void (*begin)(void *context); /* each call is answered by one of pacer_done */
    void *context;
    bool busy;
    bool wanted_soon;
    bool closed;
};

void pacer_init(struct pacer *pacer, uv_loop_t *loop, void (*begin)(void *context), void *context);
void pacer_done(struct pacer *pacer);
void pacer_hurry(struct pacer *pacer);
void pacer_close(struct pacer *pacer);
