#include "lobby/runtime/interventions.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/runtime/state.h"

void orders_free(struct orders *orders)
{
    free(orders->interventions);
    *orders = (struct orders){0};
}

static const struct intervention *find(const struct orders *orders, int64_t id)
{
    for (size_t i = 0; i < orders->count; i++) {
        if (orders->interventions[i].id == id) {
            return &orders->interventions[i];
        }
    }
    return NULL;
}

/* Reports the interventions of `these` that `those` lacks. Returns whether any differ. */
static bool report_missing(struct runtime *runtime, const struct orders *these,
                           const struct orders *those, enum report_kind kind)
{
    bool differ = false;
    for (size_t i = 0; i < these->count; i++) {
        const struct intervention *intervention = &these->interventions[i];
        const struct intervention *same = find(those, intervention->id);
        differ |= same == NULL || same->seconded != intervention->seconded;
        if (same == NULL) {
            runtime->stats.incidents[CAUSE_OPERATOR] +=
                kind == REPORT_INTERVENTION_BEGAN && intervention->kind == INTERVENTION_INCIDENT;
            runtime_report(runtime, (struct report){.kind = kind, .value = intervention->id});
        }
    }
    return differ;
}

void orders_take(struct runtime *runtime, const struct lease_reply *reply, int64_t asked_ms)
{
    struct orders before = runtime->orders;
    struct orders *now = &runtime->orders;
    *now = (struct orders){.count = reply->intervention_count, .asked_ms = asked_ms};
    if (now->count > 0) {
        now->interventions = memory_resize(NULL, now->count, sizeof *now->interventions);
        memcpy(now->interventions, reply->interventions, now->count * sizeof *now->interventions);
    }
    bool changed = report_missing(runtime, now, &before, REPORT_INTERVENTION_BEGAN);
    changed |= report_missing(runtime, &before, now, REPORT_INTERVENTION_ENDED);
    orders_free(&before);
    if (changed) {
        table_advance_all(runtime);
    }
}

struct order orders_for(const struct table *table)
{
    const struct orders *orders = &table->runtime->orders;
    struct order order = {.paused_ms = NEVER_MS, .voiding_ms = NEVER_MS};
    for (size_t i = 0; i < orders->count; i++) {
        const struct intervention *intervention = &orders->interventions[i];
        if (intervention->match_id != 0 && intervention->match_id != table->id) {
            continue;
        }
        order.voided |= intervention->kind == INTERVENTION_VOID;
        if (intervention->kind == INTERVENTION_INCIDENT) {
            int64_t since_ms = orders->asked_ms - intervention->age_ms;
            order.paused_ms = min_ms(order.paused_ms, since_ms);
            /* Or one operator could void a staked match alone, by waiting. */
            if (intervention->seconded || table->match.roster.terms.stake == 0) {
                order.voiding_ms = min_ms(order.voiding_ms, since_ms);
            }
        }
    }
    return order;
}

bool orders_include(const struct orders *orders, enum intervention_kind kind)
{
    for (size_t i = 0; i < orders->count; i++) {
        if (orders->interventions[i].kind == kind) {
            return true;
        }
    }
    return false;
}
