/* Stands in for the computer's search, and checks what the runtime asks of it. Each answer is legal
 * on the board that it was shown. Unless the plan makes it erratic, it walks straight to its goal.
 */
#pragma once

#include "lobby/runtime/runtime.h"

struct node;

enum {
    BRAIN_STEADY_MS = 500 /* how long it takes when it is not erratic */
};

void brain_think(struct node *node, const struct ai_request *ai_request);
