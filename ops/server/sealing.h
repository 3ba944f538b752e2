/* A node's keys, and its sealer with a timer and a connection of its own. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "api/net/server.h"
#include "lobby/audit/sealer.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"

struct sealing {
    struct keyring keys;
    struct sealer sealer;
    uv_timer_t timer;
    struct log *log;
    uint64_t quiet_until_ns;
};

/* Free it even if this fails. */
bool sealing_load_keys(struct sealing *sealing, const struct settings *settings,
                       char error[NET_ERROR_BYTES]);

/* Without a signing key, it says so and does nothing. */
void sealing_start(struct sealing *sealing, uv_loop_t *loop, const struct settings *settings,
                   struct log *log);

/* Free it once the loop has run dry. */
void sealing_close(struct sealing *sealing);
void sealing_free(struct sealing *sealing);
