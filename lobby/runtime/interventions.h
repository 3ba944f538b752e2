/* What operators have ordered, as of the last renewal of the lease. A deadline waits for a renewal
 * that was sent after it, so an order that came before a deadline is always known in time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lobby/runtime/store.h"

struct runtime;
struct table;

/* Starts zeroed. */
struct orders {
    struct intervention *interventions;
    size_t count;
    int64_t asked_ms; /* what their ages count back from */
};

/* What the orders mean for one match. Times are NEVER_MS if there is no such incident. */
struct order {
    bool voided;
    int64_t paused_ms;
    int64_t voiding_ms; /* the start of an incident that voids the match if it lasts */
};

void orders_free(struct orders *orders);

/* Takes the interventions of a renewal that was sent at `asked_ms`, and acts on what is new. */
void orders_take(struct runtime *runtime, const struct lease_reply *reply, int64_t asked_ms);

struct order orders_for(const struct table *table);
bool orders_include(const struct orders *orders, enum intervention_kind kind);
