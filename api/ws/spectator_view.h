/* A match as every spectator sees it: a copy that follows the stored events, and its messages, each
 * encoded once. It is nobody's view, so in fog it has no walls. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/ws/outbound.h"
#include "lobby/match/match.h"
#include "lobby/runtime/store.h"

enum {
    /* The most events that one read brings, and so the furthest that a spectator is behind. */
    SPECTATOR_VIEW_EVENTS_MAX = 32
};

/* Starts zeroed but for `outbound`. */
struct spectator_view {
    const struct outbound *outbound;
    struct match match;
    char *events[SPECTATOR_VIEW_EVENTS_MAX]; /* the latest, by seq, each NULL until it is wanted */
    char *state;
    char *synced;
};

void spectator_view_free(struct spectator_view *view);

/* Takes the whole record the first time, and after that one with only the next events. `read_ms` is
 * when it was read. False if it does not replay. */
bool spectator_view_apply(struct spectator_view *view, const struct match_record *record,
                          int64_t read_ms);

/* Forgets the messages that carry a running clock. */
void spectator_view_forget_clock(struct spectator_view *view);

/* Each text lasts until the view changes. `seq` is among the last SPECTATOR_VIEW_EVENTS_MAX. */
const char *spectator_view_event(struct spectator_view *view, uint32_t seq);
const char *spectator_view_state(struct spectator_view *view);
const char *spectator_view_synced(struct spectator_view *view);
