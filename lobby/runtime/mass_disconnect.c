#include "lobby/runtime/mass_disconnect.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/state.h"

/* Counts players, and their distinct addresses up to the number that matters. */
struct headcount {
    size_t players;
    size_t distinct;
    size_t enough;
    uint64_t *addresses;
};

struct census {
    struct headcount staked;
    struct headcount dropped;
    int64_t from_ms;
    int64_t to_ms;
    int64_t first_symptom_ms;
};

static struct headcount headcount_new(size_t enough)
{
    return (struct headcount){.enough = enough,
                              .addresses = memory_zeroed(enough, sizeof(uint64_t))};
}

static void headcount_add(struct headcount *count, uint64_t address)
{
    count->players++;
    if (count->distinct == count->enough) {
        return;
    }
    for (size_t i = 0; i < count->distinct; i++) {
        if (count->addresses[i] == address) {
            return;
        }
    }
    count->addresses[count->distinct++] = address;
}

static void count_seat(struct census *census, const struct table *table, int seat)
{
    const struct place *place = &table->places[seat];
    const struct presence *presence = &table->match.presence[seat];
    /* Whoever is not back from an earlier incident is no part of this one. */
    bool earlier = presence->awaited && table->match.pause.cause != CAUSE_DISCONNECT;
    if (earlier || !presence_matters(&table->match, seat)) {
        return;
    }
    int64_t overdue_ms = place->link.unanswered_ms + CROWD_OVERDUE_MS;
    bool closed = place->closed_ms > census->from_ms;
    bool mute =
        place->socket_id != 0 && overdue_ms > census->from_ms && overdue_ms <= census->to_ms;

    if (closed || mute) {
        headcount_add(&census->dropped, place->address);
        census->first_symptom_ms =
            min_ms(census->first_symptom_ms, closed ? place->closed_ms : place->link.heard_ms);
    }
    if (closed || mute || presence->connected) {
        headcount_add(&census->staked, place->address);
    }
}

void crowd_forget(struct crowd *crowd, int64_t now_ms)
{
    crowd->forgotten_ms = now_ms;
    crowd->next_scan_ms = now_ms + CROWD_SCAN_EVERY_MS;
}

int64_t crowd_scan(struct runtime *runtime, int64_t now_ms)
{
    struct crowd *crowd = &runtime->watch.crowd;
    if (now_ms < crowd->next_scan_ms) {
        return NEVER_MS;
    }
    crowd->next_scan_ms = now_ms + CROWD_SCAN_EVERY_MS;

    size_t enough = (size_t)runtime->options.crowd_min;
    struct census census = {
        .staked = headcount_new(enough),
        .dropped = headcount_new(enough),
        .from_ms = max_ms(crowd->forgotten_ms, now_ms - CROWD_WINDOW_MS - CROWD_SCAN_EVERY_MS),
        .to_ms = runtime->heard_through_ms,
        .first_symptom_ms = NEVER_MS,
    };
    for (const struct table *table = runtime->tables; table != NULL; table = table->hh.next) {
        const struct roster *roster = &table->match.roster;
        bool staked = table->open && status_is_in_play(roster->status) && roster->terms.stake > 0;
        for (int seat = 0; staked && seat < roster->count; seat++) {
            count_seat(&census, table, seat);
        }
    }
    free(census.staked.addresses);
    free(census.dropped.addresses);

    crowd->large = census.staked.distinct == enough;
    bool most = census.dropped.players * 2 > census.staked.players;
    return most && census.dropped.distinct == enough ? census.first_symptom_ms : NEVER_MS;
}
