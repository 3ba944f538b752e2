#include "lobby/runtime/disconnect.h"

#include "engine/base/instant.h"
#include "lobby/match/pause.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

/* When a socket dropped. One that fell silent did so between its last byte and the next ping. */
struct drop {
    int64_t from_ms;
    int64_t to_ms;
};

/* The seats of the people who are in, or 0 if a drop of them all would pause nothing. */
static unsigned watched_seats(const struct table *table)
{
    const struct match *match = &table->match;
    if (match->roster.status != STATUS_PLAYING || match->pause.active || match->pause.owes_event ||
        match->pause.disconnects >= PAUSE_DISCONNECTS_MAX) {
        return 0;
    }
    unsigned accounts = roster_accounts(&match->roster);
    unsigned seats = 0;
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (accounts & 1U << seat && presence_matters(match, seat)) {
            if (match->presence[seat].awaited || !table->places[seat].told_connected) {
                return 0;
            }
            seats |= 1U << seat;
        }
    }
    return __builtin_popcount(seats) > 1 ? seats : 0;
}

/* False if the seat has not dropped, as far as we can tell yet. */
static bool find_drop(const struct table *table, int seat, struct drop *drop)
{
    const struct place *place = &table->places[seat];
    const struct presence *presence = &table->match.presence[seat];
    int64_t open_until_ms =
        place->socket_id != 0 ? table->runtime->heard_through_ms : place->closed_ms;
    bool mute = place->link.unanswered_ms + CROWD_OVERDUE_MS <= open_until_ms;
    *drop = mute ? (struct drop){place->link.heard_ms, place->link.unanswered_ms}
                 : (struct drop){presence->left_ms, presence->left_ms};
    return mute || !presence->connected;
}

/* Holds the match if all of `seats` have dropped together, beginning by `deadline_ms`. */
static bool hold_if_all_dropped(struct table *table, unsigned seats, int64_t deadline_ms)
{
    int64_t first_ms = NEVER_MS;
    struct drop overlap = {LONG_AGO_MS, NEVER_MS};
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        struct drop drop;
        if (!(seats & 1U << seat)) {
            continue;
        }
        if (!find_drop(table, seat, &drop)) {
            return false;
        }
        first_ms = min_ms(first_ms, drop.from_ms);
        overlap.from_ms = max_ms(overlap.from_ms, drop.from_ms);
        overlap.to_ms = min_ms(overlap.to_ms, drop.to_ms);
    }
    if (overlap.from_ms - overlap.to_ms > PRESENCE_HIDDEN_MS || first_ms > deadline_ms) {
        return false;
    }
    return pause_begin(&table->match, CAUSE_DISCONNECT, first_ms, runtime_now_ms(table->runtime));
}

void disconnect_check(struct table *table)
{
    const struct match *match = &table->match;
    /* A few seconds of silence are no absence, and matter only to a verdict. */
    unsigned seats = presence_first_due(match) != SEAT_NONE ? watched_seats(table) : 0;
    if (seats != 0) {
        hold_if_all_dropped(table, seats, match_turn_deadline_ms(match));
    }
}

bool disconnect_is_ruled_out(struct table *table, const struct expiry *expiry)
{
    unsigned seats = watched_seats(table);
    if (seats == 0 || expiry->seat == SEAT_NONE || !(seats & 1U << expiry->seat)) {
        return true;
    }
    const struct presence *loser = &table->match.presence[expiry->seat];
    if (!loser->connected && loser->left_ms <= expiry->deadline_ms) {
        return table_reached(table, loser->left_ms + PRESENCE_HIDDEN_MS + 1);
    }
    int64_t overdue_ms = LONG_AGO_MS;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        const struct place *place = &table->places[seat];
        if (!(seats & 1U << seat) || place->socket_id == 0) {
            continue;
        }
        if (place->link.heard_ms > expiry->deadline_ms) {
            return true;
        }
        if (place->link.unanswered_ms == NEVER_MS) {
            places_ping(table, seat, 1);
        }
        overdue_ms = max_ms(overdue_ms, place->link.unanswered_ms + CROWD_OVERDUE_MS);
    }
    table->wants_any_sound = true;
    if (!table_reached(table, overdue_ms)) {
        return false;
    }
    if (!hold_if_all_dropped(table, seats, expiry->deadline_ms)) {
        return true;
    }
    table_reached(table, table->runtime->heard_through_ms + 1); /* to store the pause */
    return false;
}

bool disconnect_awaits_crowd(struct table *table)
{
    const struct pause *pause = &table->match.pause;
    const struct runtime *runtime = table->runtime;
    return pause->active && pause->cause == CAUSE_DISCONNECT &&
           runtime->seats >= (size_t)runtime->options.crowd_min &&
           !table_reached(table, pause->declared_ms + INT64_C(2) * CROWD_SCAN_EVERY_MS);
}
