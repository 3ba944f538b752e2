/* This node's lease: while it is held, no other node takes our matches.
 *
 * A renewal is a committed write, so it also proves that the database worked after it was sent.
 * That is what lets a deadline be enforced: see incident_detector.h. */
#pragma once

#include "lobby/runtime/runtime_options.h"

enum {
    LEASE_RENEW_EVERY_MS = 500
};

/* The store has answered a renewal. Unless `reply->held`, call lease_restart. */
typedef void (*lease_reply_fn)(void *context, const struct lease_reply *reply);

struct lease {
    const struct runtime_options *options;
    lease_reply_fn on_reply;
    void *context;

    int64_t node;
    bool renewing;
    bool stopped;
    int64_t sent_ms;
    int64_t next_renewal_ms;
    int64_t renewed_ms;    /* when the last renewal that succeeded was sent */
    int64_t answered_ms;   /* and when its answer came */
    int64_t unanswered_ms; /* since when renewals have been tried in vain, or NEVER_MS */
    int64_t contact_ms;    /* since when they have succeeded without a break, or NEVER_MS */
};

void lease_init(struct lease *lease, const struct runtime_options *options, lease_reply_fn on_reply,
                void *context);

/* Starts again as a new node, with a new id. */
void lease_restart(struct lease *lease);

/* Sends no more renewals, and ignores the answer to the last. */
void lease_stop(struct lease *lease);

bool lease_is_held(const struct lease *lease);

/* Whether a neighbour whose lease has run out may be taken for dead. An outage runs every lease
 * out: only after a whole period in which we could renew do we know that it could have, too. */
bool lease_may_retire_others(const struct lease *lease);

/* Whether the last renewal, answered or not, was sent after `at_ms`. */
bool lease_was_sent_after(const struct lease *lease, int64_t at_ms);

/* Asks for a renewal that is sent after `after_ms`, without waiting for the next regular one. */
void lease_hurry(struct lease *lease, int64_t after_ms);

void lease_step(struct lease *lease);
int64_t lease_next_wake_ms(const struct lease *lease);
