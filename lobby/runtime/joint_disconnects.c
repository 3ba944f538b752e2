#include "lobby/runtime/joint_disconnects.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/match/pause.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/seat_connections.h"

enum {
    PING_OVERDUE_MS = 2000,
    SCAN_EVERY_MS = 500,
    /* A mass disconnect has been noticed by this long after any drop that is part of it. */
    NOTICED_WITHIN_MS = MASS_DISCONNECT_WINDOW_MS + PING_OVERDUE_MS + 2 * SCAN_EVERY_MS,
    /* In a handover, which pings everyone, a forfeit waits no longer than this for one to show. */
    HANDOVER_WAIT_MS = PING_OVERDUE_MS + SCAN_EVERY_MS + 100,
};

/* When a socket dropped. One that fell silent did so between its last byte and the next ping. */
struct drop {
    int64_t from_ms;
    int64_t to_ms;
};

/* The seats of the people who are in, or 0 if a drop of them all would pause nothing. */
static unsigned watched_seats(const struct live_match *live)
{
    const struct match *match = &live->match;
    if (match->roster.status != STATUS_PLAYING || match->pause.active || match->pause.owes_event ||
        match->pause.disconnects >= PAUSE_DISCONNECTS_MAX) {
        return 0;
    }
    unsigned accounts = roster_accounts(&match->roster);
    unsigned seats = 0;
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (accounts & 1U << seat && presence_matters(match, seat)) {
            if (match->presence[seat].awaited || !live->connections[seat].shown_connected) {
                return 0;
            }
            seats |= 1U << seat;
        }
    }
    return __builtin_popcount(seats) > 1 ? seats : 0;
}

/* False if the seat has not dropped, as far as we can tell yet. */
static bool find_drop(const struct live_match *live, int seat, struct drop *drop)
{
    const struct seat_connection *connection = &live->connections[seat];
    const struct presence *presence = &live->match.presence[seat];
    int64_t open_until_ms =
        connection->socket_id != 0 ? live->node->heard_through_ms : connection->closed_ms;
    bool mute = connection->heartbeat.unanswered_ms + PING_OVERDUE_MS <= open_until_ms;
    *drop = mute
                ? (struct drop){connection->heartbeat.heard_ms, connection->heartbeat.unanswered_ms}
                : (struct drop){presence->left_ms, presence->left_ms};
    return mute || !presence->connected;
}

/* Pauses the match if all of `seats` have dropped together, beginning by `deadline_ms`. */
static bool pause_if_dropped_together(struct live_match *live, unsigned seats, int64_t deadline_ms)
{
    int64_t first_ms = NEVER_MS;
    struct drop overlap = {LONG_AGO_MS, NEVER_MS};
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        struct drop drop;
        if (!(seats & 1U << seat)) {
            continue;
        }
        if (!find_drop(live, seat, &drop)) {
            return false;
        }
        first_ms = min_ms(first_ms, drop.from_ms);
        overlap.from_ms = max_ms(overlap.from_ms, drop.from_ms);
        overlap.to_ms = min_ms(overlap.to_ms, drop.to_ms);
    }
    if (overlap.from_ms - overlap.to_ms > PRESENCE_HIDDEN_MS || first_ms > deadline_ms) {
        return false;
    }
    return pause_begin(&live->match, CAUSE_DISCONNECT, first_ms, live_match_now_ms(live));
}

static bool anyone_heard_after(const struct live_match *live, unsigned seats, int64_t at_ms)
{
    bool heard = false;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        heard |= seats & 1U << seat && live->connections[seat].heartbeat.heard_ms > at_ms;
    }
    return heard;
}

void joint_disconnects_pause_if_all_dropped(struct live_match *live)
{
    const struct match *match = &live->match;
    /* A few seconds of silence are no absence, and matter only to a forfeit. */
    unsigned seats = presence_first_due(match) != SEAT_NONE ? watched_seats(live) : 0;
    int64_t deadline_ms = match_turn_deadline_ms(match);
    /* A turn that ran out on an open socket while others were heard is lost, though the forfeit may
     * still be waiting. */
    if (seats != 0 && !(match->presence[match_turn(match)].connected &&
                        anyone_heard_after(live, seats, deadline_ms))) {
        pause_if_dropped_together(live, seats, deadline_ms);
    }
}

/* Whether the loser was not cut off with the match's other players. */
static bool cleared_of_joint_drop(struct live_match *live, const struct expiry *expiry)
{
    unsigned seats = watched_seats(live);
    if (seats == 0 || expiry->seat == SEAT_NONE || !(seats & 1U << expiry->seat)) {
        return true;
    }
    const struct presence *loser = &live->match.presence[expiry->seat];
    if (!loser->connected && loser->left_ms <= expiry->deadline_ms) {
        return live_match_reached(live, loser->left_ms + PRESENCE_HIDDEN_MS + 1);
    }
    if (anyone_heard_after(live, seats, expiry->deadline_ms)) {
        return true;
    }
    int64_t overdue_ms = LONG_AGO_MS;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        const struct seat_connection *connection = &live->connections[seat];
        if (!(seats & 1U << seat) || connection->socket_id == 0) {
            continue;
        }
        if (connection->heartbeat.unanswered_ms == NEVER_MS) {
            connections_ping(live, seat, 1);
        }
        overdue_ms = max_ms(overdue_ms, connection->heartbeat.unanswered_ms + PING_OVERDUE_MS);
    }
    live->awaits_any_input = true;
    if (!live_match_reached(live, overdue_ms)) {
        return false;
    }
    if (!pause_if_dropped_together(live, seats, expiry->deadline_ms)) {
        return true;
    }
    live_match_reached(live, live->node->heard_through_ms + 1); /* to store the pause */
    return false;
}

/* Pings a socket that has been quiet since `since_ms`, and gives it a while to answer. */
static bool is_heard_or_lost(struct live_match *live, int seat, int64_t since_ms)
{
    const struct seat_connection *connection = &live->connections[seat];
    if (connection->socket_id == 0 || connection->heartbeat.heard_ms > since_ms) {
        return true;
    }
    if (connection->heartbeat.unanswered_ms == NEVER_MS) {
        connections_ping(live, seat, 1);
    }
    live->awaits_any_input = true;
    return live_match_reached(live, connection->heartbeat.unanswered_ms + NOTICED_WITHIN_MS);
}

/* The loser might be one of a mass disconnect that has not shown yet. On a node that can have one,
 * the forfeit waits until they are heard, or until a mass disconnect would have shown. */
static bool cleared_of_mass_disconnect(struct live_match *live, const struct expiry *expiry)
{
    if (!live->node->mass_disconnect_possible ||
        live_match_reached(live, live->node->handover->began_ms + HANDOVER_WAIT_MS)) {
        return true;
    }
    int seat = expiry->seat != SEAT_NONE ? expiry->seat : presence_first_due(&live->match);
    seat = roster_seat_of(&live->match.roster, live->match.roster.seats[seat].id);
    bool heard = is_heard_or_lost(live, seat, expiry->deadline_ms);
    /* Even if they are back: the close may still prove to have been one of many. */
    int64_t closed_ms = min_ms(live->connections[seat].closed_ms, expiry->deadline_ms);
    return live_match_reached(live, closed_ms + NOTICED_WITHIN_MS) && heard;
}

bool joint_disconnects_allow_forfeit(struct live_match *live, const struct expiry *expiry)
{
    return cleared_of_joint_drop(live, expiry) && cleared_of_mass_disconnect(live, expiry);
}

bool joint_disconnects_may_prove_mass(struct live_match *live)
{
    const struct pause *pause = &live->match.pause;
    return pause->active && pause->cause == CAUSE_DISCONNECT &&
           live->node->seats >= (size_t)live->node->options->crowd_min &&
           !live_match_reached(live, pause->declared_ms + INT64_C(2) * SCAN_EVERY_MS);
}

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

static void count_seat(struct mass_disconnect_scan *scan, const struct live_match *live, int seat)
{
    const struct seat_connection *connection = &live->connections[seat];
    const struct presence *presence = &live->match.presence[seat];
    /* Whoever is not back from an earlier incident is no part of this one. */
    bool earlier = presence->awaited && live->match.pause.cause != CAUSE_DISCONNECT;
    if (earlier || !presence_matters(&live->match, seat)) {
        return;
    }
    int64_t overdue_ms = connection->heartbeat.unanswered_ms + PING_OVERDUE_MS;
    bool closed = connection->closed_ms > scan->from_ms;
    bool mute =
        connection->socket_id != 0 && overdue_ms > scan->from_ms && overdue_ms <= scan->to_ms;

    if (closed || mute) {
        headcount_add(&scan->dropped, connection->address);
        scan->first_symptom_ms =
            min_ms(scan->first_symptom_ms,
                   closed ? connection->closed_ms : connection->heartbeat.heard_ms);
    }
    if (closed || mute || presence->connected) {
        headcount_add(&scan->staked, connection->address);
    }
}

void mass_disconnect_reset(struct mass_disconnect_scan *scan, int64_t now_ms)
{
    scan->reset_ms = now_ms;
    scan->next_ms = now_ms + SCAN_EVERY_MS;
}

bool mass_disconnect_begin(struct mass_disconnect_scan *scan, const struct node_view *node,
                           int64_t now_ms)
{
    if (now_ms < scan->next_ms) {
        return false;
    }
    scan->next_ms = now_ms + SCAN_EVERY_MS;
    scan->staked = headcount_new((size_t)node->options->crowd_min);
    scan->dropped = headcount_new((size_t)node->options->crowd_min);
    scan->from_ms = max_ms(scan->reset_ms, now_ms - MASS_DISCONNECT_WINDOW_MS - SCAN_EVERY_MS);
    scan->to_ms = node->heard_through_ms;
    scan->first_symptom_ms = NEVER_MS;
    return true;
}

void mass_disconnect_count(struct mass_disconnect_scan *scan, const struct live_match *live)
{
    const struct roster *roster = &live->match.roster;
    bool staked = status_is_in_play(roster->status) && roster->terms.stake > 0;
    for (int seat = 0; staked && seat < roster->count; seat++) {
        count_seat(scan, live, seat);
    }
}

int64_t mass_disconnect_end(struct mass_disconnect_scan *scan, bool *possible)
{
    free(scan->staked.addresses);
    free(scan->dropped.addresses);
    *possible = scan->staked.distinct == scan->staked.enough;
    bool most = scan->dropped.players * 2 > scan->staked.players;
    return most && scan->dropped.distinct == scan->dropped.enough ? scan->first_symptom_ms
                                                                  : NEVER_MS;
}
