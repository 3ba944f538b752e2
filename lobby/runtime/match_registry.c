#include "lobby/runtime/match_registry.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/runtime/match_step.h"

/* Every move looks here, and each link of a chain is a miss of the cache. The default is 10. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 4U

static_assert(offsetof(struct match_slot, timer) == 0, "timers are cast back");

struct match_slot *registry_find(const struct match_registry *registry, int64_t id)
{
    struct match_slot *slot = NULL;
    HASH_FIND(hh, registry->slots, &id, sizeof id, slot);
    return slot;
}

struct match_slot *registry_find_or_add(struct match_registry *registry, int64_t id)
{
    struct match_slot *slot = registry_find(registry, id);
    if (slot == NULL) {
        slot = memory_zeroed(1, sizeof *slot);
        slot->load.match_id = id;
        match_step_init(&slot->live, &registry->view, id);
        HASH_ADD(hh, registry->slots, load.match_id, sizeof id, slot);
    }
    return slot;
}

static struct match_slot *slot_of_load(struct match_load *load)
{
    return (struct match_slot *)((char *)load - offsetof(struct match_slot, load));
}

/* Keeps the totals right, if the match has opened or closed. */
static void recount(struct match_registry *registry, struct match_slot *slot)
{
    if (slot->live.open && slot->seats == 0) {
        slot->seats = (size_t)terms_seats(&slot->live.match.roster.terms);
        slot->load.urgent = true;
        registry->view.seats += slot->seats;
        registry->open_count++;
    } else if (!slot->live.open && slot->seats > 0) {
        registry->view.seats -= slot->seats;
        registry->open_count--;
        slot->seats = 0;
    }
}

static void unpark(struct match_slot *slot)
{
    if (slot->parked) {
        slot->parked = false;
        LIST_REMOVE(slot, parking);
    }
}

static void remove_slot(struct match_registry *registry, struct match_slot *slot)
{
    HASH_DELETE(hh, registry->slots, slot);
    timer_heap_set(&registry->timers, &slot->timer, NEVER_MS);
    unpark(slot);
    match_step_free(&slot->live);
    recount(registry, slot);
    free(slot);
}

static void queue_store_calls(struct match_registry *registry, struct match_slot *slot)
{
    struct live_match *live = &slot->live;
    if (live->needs.commit) {
        bool moves_money = live->pending->write.kind != WRITE_EVENT;
        commit_queue_add(moves_money ? &registry->money : &registry->moves, live->pending, slot);
    }
    if (live->needs.load) {
        match_loader_add(&registry->loader, &slot->load);
    }
    live->needs.commit = false;
    live->needs.load = false;
}

void registry_advance(struct match_registry *registry, struct match_slot *slot)
{
    struct live_match *live = &slot->live;
    recount(registry, slot);
    match_step_advance(live);

    queue_store_calls(registry, slot);
    if (live->needs.renewal_after_ms != NEVER_MS) {
        lease_hurry(registry->lease, live->needs.renewal_after_ms);
    }
    unpark(slot);
    if (live->needs.parked) {
        slot->parked = true;
        LIST_INSERT_HEAD(&registry->parked, slot, parking);
    }
    if ((live->open && !status_is_over(live->match.roster.status)) ||
        !TAILQ_EMPTY(&live->requests) || slot->load.queued || live->load_sent) {
        timer_heap_set(&registry->timers, &slot->timer, live->needs.wake_ms);
    } else {
        remove_slot(registry, slot);
    }
}

void registry_load_if_behind(struct match_registry *registry, int64_t id, int32_t version)
{
    struct match_slot *slot = registry_find_or_add(registry, id);
    const struct roster *roster = &slot->live.match.roster;
    slot->load.urgent = true;
    if (!slot->live.open || (status_is_lobby(roster->status) && version > roster->version)) {
        match_loader_add(&registry->loader, &slot->load);
    }
}

struct match_slot *registry_open_from(struct match_slot *slot)
{
    while (slot != NULL && !slot->live.open) {
        slot = slot->hh.next;
    }
    return slot;
}

void registry_advance_all(struct match_registry *registry)
{
    struct match_slot *slot = NULL;
    struct match_slot *next = NULL;
    HASH_ITER (hh, registry->slots, slot, next) {
        registry_advance(registry, slot);
    }
}

void registry_advance_parked(struct match_registry *registry)
{
    /* Those that park again go to the front, behind the walk. */
    struct match_slot *next = NULL;
    for (struct match_slot *slot = LIST_FIRST(&registry->parked); slot != NULL; slot = next) {
        next = LIST_NEXT(slot, parking);
        registry_advance(registry, slot);
    }
}

void registry_evict_all(struct match_registry *registry)
{
    FOR_EACH_OPEN (slot, registry) {
        match_step_evict(&slot->live);
        queue_store_calls(registry, slot);
    }
    registry_advance_all(registry);
}

int64_t registry_next_timer_ms(const struct match_registry *registry)
{
    const struct timer *first = timer_heap_first(&registry->timers);
    return first != NULL ? first->at_ms : NEVER_MS;
}

void registry_advance_due(struct match_registry *registry)
{
    while (registry_next_timer_ms(registry) <= registry->view.heard_through_ms) {
        histogram_add(&registry->view.stats->timer_late_ms,
                      options_now_ms(registry->view.options) - registry_next_timer_ms(registry));
        registry_advance(registry, (struct match_slot *)timer_heap_first(&registry->timers));
    }
}

static void on_written(void *context, void *owner)
{
    struct match_slot *slot = owner;
    match_step_written(&slot->live);
    registry_advance(context, slot);
}

static struct match_query on_load_sent(struct match_load *load)
{
    return match_step_load_sent(&slot_of_load(load)->live);
}

static void on_loaded(void *context, struct match_load *load, const struct match_record *record)
{
    struct match_registry *registry = context;
    struct match_slot *slot = slot_of_load(load);
    if (match_step_loaded(&slot->live, record)) {
        registry_advance(registry, slot);
    } else {
        match_loader_add(&registry->loader, load);
    }
}

static void on_listed(void *context, const struct owned_match *owned, size_t count)
{
    struct match_registry *registry = context;
    for (size_t i = 0; i < count; i++) {
        registry_load_if_behind(registry, owned[i].match_id, owned[i].version);
    }
    /* A lobby that has closed is not listed, so read every lobby that we hold. */
    FOR_EACH_OPEN (slot, registry) {
        if (status_is_lobby(slot->live.match.roster.status)) {
            match_loader_add(&registry->loader, &slot->load);
        }
    }
}

void registry_init(struct match_registry *registry, struct node_view view, struct lease *lease)
{
    registry->view = view;
    registry->lease = lease;
    LIST_INIT(&registry->parked);
    struct commit_queue_options queue = {
        .runtime = view.options,
        .lease = lease,
        .stats = &view.stats->moves,
        .done = on_written,
        .context = registry,
    };
    commit_queue_init(&registry->moves, queue);
    queue.for_money = true;
    queue.stats = &view.stats->money;
    commit_queue_init(&registry->money, queue);
    match_loader_init(
        &registry->loader, view.options,
        (struct match_loader_callbacks){on_load_sent, on_loaded, on_listed, registry});
}

void registry_free(struct match_registry *registry)
{
    struct match_slot *slot = NULL;
    struct match_slot *next = NULL;
    HASH_ITER (hh, registry->slots, slot, next) {
        remove_slot(registry, slot);
    }
    commit_queue_free(&registry->moves);
    commit_queue_free(&registry->money);
    timer_heap_free(&registry->timers);
}
