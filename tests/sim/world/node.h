/* A server process: the real runtime, inside a loop that turns as the real one does. It reads its
 * input, calls runtime_step with the time at which that poll began, and sleeps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/runtime.h"
#include "tests/sim/store/fake_store.h"
#include "tests/sim/world/virtual_clock.h"

enum {
    NODE_DRAIN_MAX_MS = 10000
};

/* What has been done to a node. Each time is when the latest such fault ends. */
struct history {
    int64_t booted_ms;
    int64_t frozen_ms;
    int64_t database_ms;
    int64_t alone_ms;    /* a fault that its neighbours did not share */
    int64_t incident_ms; /* one that it could not fail to notice */
    int64_t unreachable_ms;
    /* The latest run of faults with only short gaps between them. */
    int64_t faulty_since_ms;
    int64_t faulty_ms;
    /* When the runtime last reported an incident; NEVER_MS during one. Checks use it only to ask
     * for less, since a runtime may pause for more than it must. */
    int64_t reported_ms;
    int reports_open; /* its own incident, and operators' */
};

struct node {
    struct transport transport;
    struct world *world;
    char name[2]; /* also its socket_url */
    struct fake_store fake_store;

    struct runtime *runtime; /* NULL while it is down */
    int life;                /* rises when it stops; input for an earlier life is lost */
    int64_t clock_offset_ms;
    int64_t drained_ms; /* when it was told to hand over, or NEVER_MS */

    struct task turn;
    STAILQ_HEAD(, task) input;
    int64_t poll_began_ms;
    int64_t heard_through_ms;
    bool owes_step; /* it froze between reading and stepping */
    bool in_incident;
    int turns_this_ms;

    struct history history;
};

void node_init(struct node *node, struct world *world, int index);
void node_boot(struct node *node);

/* Ends the process at once. Does nothing if it is down. */
void node_stop(struct node *node);

/* Hands over, and exits when that is done or out of time. */
void node_drain(struct node *node);

/* Stands still, in the poll or else between reading and stepping. */
void node_freeze(struct node *node, int64_t until_ms, bool before_step);

/* Input has reached the machine. The task runs when the loop reads it, or is dropped. */
void node_post(struct node *node, int life, struct task *task);

/* Whether the process is up, and not frozen. */
bool node_is_running(const struct node *node);
