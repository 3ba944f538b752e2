#include "lobby/runtime/interventions.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/runtime/state.h"

void orders_free(struct orders *orders)
{
    free(orders->directives);
    *orders = (struct orders){0};
}

static const struct directive *find(const struct orders *orders, int64_t id)
{
    for (size_t i = 0; i < orders->count; i++) {
        if (orders->directives[i].id == id) {
            return &orders->directives[i];
        }
    }
    return NULL;
}

/* Reports the directives of `these` that `those` lacks. Returns whether any differ. */
static bool report_missing(struct runtime *runtime, const struct orders *these,
                           const struct orders *those, enum report_kind kind)
{
    bool differ = false;
    for (size_t i = 0; i < these->count; i++) {
        const struct directive *directive = &these->directives[i];
        const struct directive *same = find(those, directive->id);
        differ |= same == NULL || same->seconded != directive->seconded;
        if (same == NULL) {
            runtime->tally.incidents[CAUSE_OPERATOR] +=
                kind == REPORT_ORDER_BEGAN && directive->kind == DIRECTIVE_INCIDENT;
            runtime_report(runtime, (struct report){.kind = kind, .value = directive->id});
        }
    }
    return differ;
}

void orders_take(struct runtime *runtime, const struct lease_reply *reply, int64_t asked_ms)
{
    struct orders before = runtime->orders;
    struct orders *now = &runtime->orders;
    *now = (struct orders){.count = reply->directive_count, .asked_ms = asked_ms};
    if (now->count > 0) {
        now->directives = memory_resize(NULL, now->count, sizeof *now->directives);
        memcpy(now->directives, reply->directives, now->count * sizeof *now->directives);
    }
    bool changed = report_missing(runtime, now, &before, REPORT_ORDER_BEGAN);
    changed |= report_missing(runtime, &before, now, REPORT_ORDER_ENDED);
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
        const struct directive *directive = &orders->directives[i];
        if (directive->match_id != 0 && directive->match_id != table->id) {
            continue;
        }
        order.voided |= directive->kind == DIRECTIVE_VOID;
        if (directive->kind == DIRECTIVE_INCIDENT) {
            int64_t since_ms = orders->asked_ms - directive->age_ms;
            order.paused_ms = min_ms(order.paused_ms, since_ms);
            /* Or one operator could void a staked match alone, by waiting. */
            if (directive->seconded || table->match.roster.terms.stake == 0) {
                order.voiding_ms = min_ms(order.voiding_ms, since_ms);
            }
        }
    }
    return order;
}

bool orders_include(const struct orders *orders, enum directive_kind kind)
{
    for (size_t i = 0; i < orders->count; i++) {
        if (orders->directives[i].kind == kind) {
            return true;
        }
    }
    return false;
}
