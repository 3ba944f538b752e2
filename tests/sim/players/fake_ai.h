/* Stands in for the computer's search, and checks what the runtime asks of it. Each answer is legal
 * on the board that it was shown. Unless the spec makes it erratic, it walks straight to its goal.
 */
#pragma once

#include "lobby/runtime/runtime.h"

struct node;

enum {
    FAKE_AI_STEADY_MS = 500 /* how long it takes when it is not erratic */
};

void fake_ai_request(struct node *node, const struct ai_request *ai_request);
