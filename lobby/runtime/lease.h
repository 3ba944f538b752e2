/* This node's lease, and the adoption of other nodes' matches.
 *
 * A renewal is a committed write, so it also proves that the database worked after it was sent.
 * That is what lets a deadline be enforced: see incident_detector.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/store.h"

enum {
    LEASE_RENEW_EVERY_MS = 500,
    LEASE_RETRY_MS = 100
};

struct runtime;

struct lease {
    int64_t node;
    bool renewing;
    bool adopting;
    int64_t sent_ms;
    int64_t next_renewal_ms;
    int64_t renewed_ms;    /* when the last renewal that succeeded was sent */
    int64_t unanswered_ms; /* since when renewals have been tried in vain, or NEVER_MS */
    int64_t contact_ms;    /* since when they have succeeded without a break, or NEVER_MS */
};

void lease_init(struct runtime *runtime);

/* Whether no other node can have taken our matches yet. */
bool lease_is_held(const struct runtime *runtime);

/* Asks for a renewal that is sent after `after_ms`, without waiting for the next regular one. */
void lease_hurry(struct runtime *runtime, int64_t after_ms);

void lease_step(struct runtime *runtime);
int64_t lease_next_wake_ms(const struct runtime *runtime);
