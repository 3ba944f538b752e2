#include "lobby/runtime/intervention_set.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

void intervention_set_free(struct intervention_set *set)
{
    free(set->items);
    *set = (struct intervention_set){0};
}

static const struct intervention *find(const struct intervention_set *set, int64_t id)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i].id == id) {
            return &set->items[i];
        }
    }
    return NULL;
}

bool intervention_set_replace(struct intervention_set *set, const struct lease_reply *reply,
                              int64_t asked_ms, const struct runtime_options *options,
                              struct runtime_stats *stats)
{
    struct intervention_set before = *set;
    *set = (struct intervention_set){.count = reply->intervention_count, .asked_ms = asked_ms};
    if (set->count > 0) {
        set->items = memory_copy(reply->interventions, set->count * sizeof *set->items);
    }
    bool changed = false;
    for (size_t i = 0; i < set->count; i++) {
        const struct intervention *item = &set->items[i];
        const struct intervention *known = find(&before, item->id);
        changed |= known == NULL || known->seconded != item->seconded;
        if (known == NULL) {
            stats->incidents[CAUSE_OPERATOR] += item->kind == INTERVENTION_INCIDENT;
            options_report(options,
                           (struct report){.kind = REPORT_INTERVENTION_BEGAN, .value = item->id});
        }
    }
    for (size_t i = 0; i < before.count; i++) {
        int64_t id = before.items[i].id;
        if (find(set, id) == NULL) {
            changed = true;
            options_report(options,
                           (struct report){.kind = REPORT_INTERVENTION_ENDED, .value = id});
        }
    }
    intervention_set_free(&before);
    return changed;
}

struct intervention_effect intervention_set_effect(const struct intervention_set *set,
                                                   int64_t match_id, bool staked)
{
    struct intervention_effect effect = {.paused_ms = NEVER_MS, .voiding_ms = NEVER_MS};
    for (size_t i = 0; i < set->count; i++) {
        const struct intervention *item = &set->items[i];
        if (item->match_id != 0 && item->match_id != match_id) {
            continue;
        }
        effect.voided |= item->kind == INTERVENTION_VOID;
        if (item->kind == INTERVENTION_INCIDENT) {
            int64_t since_ms = set->asked_ms - item->age_ms;
            effect.paused_ms = min_ms(effect.paused_ms, since_ms);
            /* Or one operator could void a staked match alone, by waiting. */
            if (item->seconded || !staked) {
                effect.voiding_ms = min_ms(effect.voiding_ms, since_ms);
            }
        }
    }
    return effect;
}

bool intervention_set_has(const struct intervention_set *set, enum intervention_kind kind)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i].kind == kind) {
            return true;
        }
    }
    return false;
}
