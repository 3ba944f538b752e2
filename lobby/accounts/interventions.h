/* What operators order: incidents, voids and drains. Each staff action replies with the
 * intervention. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/accounts/staff.h"

/* So that every one of them fits in a node's directives. */
enum {
    INCIDENTS_OPEN_MAX = 128
};

/* A row of JSON for each with an id below `before`. */
void interventions_list(struct pg_call call, bool only_open, int64_t before, int most);

/* At most one of `node` and `match_id` is not 0. */
void interventions_declare(struct staff_action staff_action, int64_t node, int64_t match_id);
void interventions_clear(struct staff_action staff_action, int64_t intervention_id);

void interventions_void(struct staff_action staff_action, int64_t match_id);
void interventions_drain(struct staff_action staff_action, int64_t node);
void interventions_decide(struct staff_action staff_action, int64_t intervention_id, bool approved);
