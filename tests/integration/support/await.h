/* Waiting for another process in a cmocka test. */
#pragma once

#include <uv.h>

enum {
    AWAIT_MS = 60000,
    AWAIT_POLL_MS = 5
};

/* Fails the running test unless `condition` comes true within AWAIT_MS. */
#define AWAIT(condition)                                                \
    for (int waited_ms = 0; !(condition); waited_ms += AWAIT_POLL_MS) { \
        assert_true(waited_ms < AWAIT_MS);                              \
        uv_sleep(AWAIT_POLL_MS);                                        \
    }
