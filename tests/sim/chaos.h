/* Draws faults at random, and restarts the nodes that they stop. */
#pragma once

#include <stdbool.h>

#include "tests/sim/plan.h"
#include "tests/sim/timeline.h"

struct node;
struct world;

struct chaos {
    struct world *world;
    bool stopped; /* no more faults, though nodes still restart */
    struct task strike;
    struct task restarts[NODES_MAX];

    /* A fault that waits for a commit to be in flight. */
    struct task ambush;
    struct node *prey;
};

/* `chaos` must outlive the world. */
void chaos_start(struct chaos *chaos, struct world *world);
