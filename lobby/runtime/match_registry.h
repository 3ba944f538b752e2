/* The live matches in this node's memory, by id. It advances them, and passes what they need to the
 * timer heap, the commit queues, the loader and the lease. */
#pragma once

#include <uthash.h>

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/match_loader.h"
#include "lobby/runtime/timer_heap.h"

/* A live match, and its place in each of the collections. */
struct match_slot {
    struct timer timer;
    UT_hash_handle hh;
    struct match_load load;
    LIST_ENTRY(match_slot) parking;
    bool parked;
    size_t seats; /* as counted in the node's total; 0 unless open */
    struct live_match live;
};

struct match_registry {
    struct node_view view;
    struct lease *lease;
    struct commit_queue moves;
    struct commit_queue money;
    struct match_loader loader;

    struct match_slot *slots; /* by id */
    size_t open_count;
    struct timer_heap timers;
    LIST_HEAD(, match_slot) parked;
};

/* `registry` starts zeroed. */
void registry_init(struct match_registry *registry, struct node_view view, struct lease *lease);
void registry_free(struct match_registry *registry);

/* NULL if it is not in memory. */
struct match_slot *registry_find(const struct match_registry *registry, int64_t id);

/* One that is added is not open. */
struct match_slot *registry_find_or_add(struct match_registry *registry, int64_t id);

/* The first open match from `slot` on, or NULL. */
struct match_slot *registry_open_from(struct match_slot *slot);

/* The body must not advance a match. */
#define FOR_EACH_OPEN(slot, registry)                                                        \
    for (struct match_slot * (slot) = registry_open_from((registry)->slots); (slot) != NULL; \
         (slot) = registry_open_from((slot)->hh.next))

/* Whatever happens to a match ends here: it does the next thing, and gets what it needs. This may
 * free the slot. */
void registry_advance(struct match_registry *registry, struct match_slot *slot);
void registry_advance_all(struct match_registry *registry);
void registry_advance_parked(struct match_registry *registry);

/* Those whose timers have run out by `view.heard_through_ms`. */
void registry_advance_due(struct match_registry *registry);
int64_t registry_next_timer_ms(const struct match_registry *registry);

/* The match is, or may be, ours, and is at least at `version`. */
void registry_load_if_behind(struct match_registry *registry, int64_t id, int32_t version);

/* Gives every match up. Their players wait to be sent on to the new owner. */
void registry_evict_all(struct match_registry *registry);
