#include "lobby/runtime/seat_connections.h"

#include <string.h>

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/disconnect.h"
#include "lobby/runtime/request_queue.h"
#include "lobby/runtime/state.h"
#include "lobby/runtime/timeline_record.h"

static struct place vacant(const struct table *table)
{
    return (struct place){
        .closed_ms = LONG_AGO_MS,
        /* `started` implies that all are here; after an adoption, nobody has been told so. */
        .told_connected = !match_has_started(&table->match),
        .link = heartbeat_new(LONG_AGO_MS),
    };
}

void places_init(struct table *table)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        table->places[seat] = vacant(table);
    }
}

int places_seat_of(const struct table *table, uint64_t socket_id)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id == socket_id) {
            return seat;
        }
    }
    return SEAT_NONE;
}

size_t places_viewers(const struct table *table, uint64_t socket_ids[SEATS_MAX])
{
    size_t count = 0;
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id != 0) {
            socket_ids[count++] = table->places[seat].socket_id;
        }
    }
    return count;
}

void places_tell_some(struct table *table, const uint64_t *socket_ids, size_t count,
                      struct outgoing outgoing)
{
    struct transport *transport = table->runtime->options.transport;
    outgoing.match_id = table->id;
    outgoing.match = table->open ? &table->match : NULL;
    outgoing.now_ms = runtime_now_ms(table->runtime);
    if (count > 0) {
        transport->send_message(transport, socket_ids, count, &outgoing);
    }
}

void places_tell(struct table *table, uint64_t socket_id, struct outgoing outgoing)
{
    places_tell_some(table, &socket_id, 1, outgoing);
}

void places_tell_all(struct table *table, struct outgoing outgoing)
{
    uint64_t socket_ids[SEATS_MAX];
    places_tell_some(table, socket_ids, places_viewers(table, socket_ids), outgoing);
}

static void let_go(struct table *table, struct place *place)
{
    struct transport *transport = table->runtime->options.transport;
    if (place->socket_id != 0) {
        transport->set_seated(transport, place->socket_id, table->id, false);
        place->socket_id = 0;
    }
}

void places_take(struct table *table, int seat, const struct match_request *attach)
{
    struct place *place = &table->places[seat];
    if (place->socket_id != attach->socket_id) {
        if (place->socket_id != 0) {
            places_tell(table, place->socket_id, (struct outgoing){.kind = OUTGOING_SUPERSEDED});
            timeline_record_seat(table, seat,
                                 (struct note){.kind = NOTE_DETACHED, .code = "superseded"});
            let_go(table, place);
        }
        bool new_address = place->address != 0 && place->address != attach->address;
        timeline_record_seat(table, seat,
                             (struct note){.kind = NOTE_ATTACHED, .new_address = new_address});
        /* We took them for present, so they have noticed a drop before we did. It may be one of
         * many. */
        if (table->match.presence[seat].deadline_ms == NEVER_MS) {
            place->closed_ms = runtime_now_ms(table->runtime);
        }
        place->socket_id = attach->socket_id;
        place->address = attach->address;
        place->local = attach->local;
        place->link = heartbeat_new(runtime_now_ms(table->runtime));
        ready_revoke(&table->check, seat);

        struct transport *transport = table->runtime->options.transport;
        transport->set_seated(transport, place->socket_id, table->id, true);
    }
    places_heard(table, seat);
}

void places_heard(struct table *table, int seat)
{
    heartbeat_heard(&table->places[seat].link, runtime_now_ms(table->runtime));
    presence_arrive(&table->match, seat);
}

static void leave(struct table *table, int seat, int64_t left_ms)
{
    table->runtime->stats.disconnects += table->match.presence[seat].connected &&
                                         match_has_started(&table->match) &&
                                         presence_matters(&table->match, seat);
    presence_leave(&table->match, seat, left_ms);
    ready_revoke(&table->check, seat);
    struct transport *transport = table->runtime->options.transport;
    transport->on_vacated(transport, table->match.roster.seats[seat].id, table->id);
}

int64_t places_lag_ms(const struct table *table, int seat)
{
    return seat != SEAT_NONE ? max_ms(0, heartbeat_lowest_ms(&table->places[seat].link)) : 0;
}

void places_closed(struct table *table, int seat)
{
    struct place *place = &table->places[seat];
    place->socket_id = 0;
    place->closed_ms = runtime_now_ms(table->runtime);
    leave(table, seat, place->closed_ms);
}

void places_ping(struct table *table, int seat, int count)
{
    struct place *place = &table->places[seat];
    for (int i = 0; i < count; i++) {
        int32_t n = (int32_t)(runtime_random(table->runtime) & INT32_MAX);
        heartbeat_pinged(&place->link, n, runtime_now_ms(table->runtime));
        places_tell(table, place->socket_id,
                    (struct outgoing){.kind = OUTGOING_PING,
                                      .n = n,
                                      .rtt_ms = heartbeat_lowest_ms(&place->link)});
    }
}

void places_ping_all(struct table *table)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id != 0) {
            places_ping(table, seat, 1);
        }
    }
}

void places_ping_along(struct table *table, int64_t now_ms)
{
    int64_t silence_ms = table->match.roster.terms.timing.silence_ms;
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        const struct place *place = &table->places[seat];
        if (place->socket_id != 0 && now_ms >= heartbeat_early_ping_ms(&place->link, silence_ms)) {
            places_ping(table, seat, 1);
        }
    }
}

static void tend_link(struct table *table, int seat)
{
    const struct heartbeat *link = &table->places[seat].link;
    int64_t silence_ms = table->match.roster.terms.timing.silence_ms;
    /* The second look books the next ping. */
    while (table_reached(table, heartbeat_next_ping_ms(link, silence_ms))) {
        places_ping(table, seat, 1);
    }
    if (table->match.presence[seat].connected && !table->match.pause.active &&
        table_reached(table, link->heard_ms + silence_ms + 1)) {
        leave(table, seat, link->heard_ms);
        timeline_record_seat(table, seat, (struct note){.kind = NOTE_SILENT});
    }
}

static void tell_presence(struct table *table, int seat)
{
    struct place *place = &table->places[seat];
    bool connected = table->match.presence[seat].connected;
    if (place->told_connected == connected ||
        !(roster_accounts(&table->match.roster) & 1U << seat) ||
        !presence_matters(&table->match, seat) || !table_may_act(table)) {
        return;
    }
    if (!connected &&
        !table_reached(table, table->match.presence[seat].left_ms + PRESENCE_HIDDEN_MS + 1)) {
        return;
    }
    place->told_connected = connected;

    uint64_t others[SEATS_MAX];
    size_t count = 0;
    for (int other = 0; other < table->match.roster.count; other++) {
        if (other != seat && table->places[other].socket_id != 0) {
            others[count++] = table->places[other].socket_id;
        }
    }
    places_tell_some(table, others, count,
                     (struct outgoing){.kind = OUTGOING_PRESENCE, .seat = seat});
}

void places_tend(struct table *table)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id != 0) {
            tend_link(table, seat);
        }
    }
    if (match_has_started(&table->match)) {
        disconnect_check(table);
        for (int seat = 0; seat < table->match.roster.count; seat++) {
            tell_presence(table, seat);
        }
    }
}

void places_start_afresh(struct table *table)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id != 0) {
            heartbeat_heard(&table->places[seat].link, runtime_now_ms(table->runtime));
        }
    }
    places_ping_all(table);
}

void places_start_match(struct table *table, const struct roster *roster)
{
    int64_t now_ms = runtime_now_ms(table->runtime);
    places_reseat(table, roster);
    presence_restart(&table->match, now_ms);
    for (int seat = 0; seat < roster->count; seat++) {
        heartbeat_heard(&table->places[seat].link, now_ms);
    }
}

void places_reseat(struct table *table, const struct roster *roster)
{
    const struct roster *old = &table->match.roster;
    struct place before[SEATS_MAX];
    memcpy(before, table->places, sizeof before);
    places_init(table);
    for (int was = 0; was < old->count; was++) {
        int seat = roster_seat_of(roster, old->seats[was].id);
        if (seat == SEAT_NONE) {
            let_go(table, &before[was]);
        } else if (was == roster_seat_of(old, old->seats[was].id)) {
            table->places[seat] = before[was];
        }
    }
    match_reseat(&table->match, roster, runtime_now_ms(table->runtime));
}

void places_release(struct table *table)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        let_go(table, &table->places[seat]);
    }
}

void places_evict(struct table *table)
{
    const struct match *match = &table->match;
    for (int seat = 0; seat < match->roster.count; seat++) {
        const struct place *place = &table->places[seat];
        struct match_request attach = {
            .kind = REQUEST_ATTACH,
            .match_id = table->id,
            .player_id = match->roster.seats[seat].id,
            .socket_id = place->socket_id,
            .address = place->address,
            .after = match->seq,
        };
        if (place->socket_id != 0) {
            timeline_record_seat(table, seat,
                                 (struct note){.kind = NOTE_DETACHED, .code = "handed_over"});
            request_queue_put_first(table, &attach);
        }
    }
    places_release(table);
}
