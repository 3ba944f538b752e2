#include "lobby/runtime/seat_connections.h"

#include <string.h>

#include "engine/base/instant.h"
#include "lobby/match/presence.h"

static struct seat_connection vacant(const struct live_match *live)
{
    return (struct seat_connection){
        .closed_ms = LONG_AGO_MS,
        /* `started` implies that all are here; after an adoption, nobody has been told so. */
        .shown_connected = !match_has_started(&live->match),
        .heartbeat = heartbeat_new(LONG_AGO_MS),
    };
}

void connections_init(struct live_match *live)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        live->connections[seat] = vacant(live);
    }
}

int connections_seat_of(const struct live_match *live, uint64_t socket_id)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id == socket_id) {
            return seat;
        }
    }
    return SEAT_NONE;
}

size_t connections_socket_ids(const struct live_match *live, uint64_t socket_ids[SEATS_MAX])
{
    size_t count = 0;
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id != 0) {
            socket_ids[count++] = live->connections[seat].socket_id;
        }
    }
    return count;
}

void connections_send_some(struct live_match *live, const uint64_t *socket_ids, size_t count,
                           struct outgoing outgoing)
{
    struct transport *transport = live->node->options->transport;
    outgoing.match_id = live->id;
    outgoing.match = live->open ? &live->match : NULL;
    outgoing.now_ms = live_match_now_ms(live);
    if (count > 0) {
        transport->send_message(transport, socket_ids, count, &outgoing);
    }
}

void connections_send(struct live_match *live, uint64_t socket_id, struct outgoing outgoing)
{
    connections_send_some(live, &socket_id, 1, outgoing);
}

/* Whether the socket asked for hints, and the message gives its player the turn. */
static bool takes_hints(const struct live_match *live, uint64_t socket_id,
                        const struct outgoing *outgoing)
{
    const struct roster *roster = &live->match.roster;
    const struct event *event = outgoing->event;
    int turn = event == NULL ? match_turn(&live->match) : event->turn;
    if (turn == SEAT_NONE ||
        (event != NULL && (event->kind == EVENT_PAUSED || event->kind == EVENT_ENDED))) {
        return false;
    }
    const struct seat_connection *mover =
        &live->connections[roster_seat_of(roster, roster->seats[turn].id)];
    return mover->hints && mover->socket_id == socket_id;
}

void connections_send_hinted(struct live_match *live, uint64_t socket_id, struct outgoing outgoing)
{
    outgoing.hints = takes_hints(live, socket_id, &outgoing);
    connections_send(live, socket_id, outgoing);
}

void connections_announce(struct live_match *live, const struct event *event)
{
    struct outgoing outgoing = {.kind = OUTGOING_EVENT, .event = event};
    uint64_t socket_ids[SEATS_MAX];
    size_t count = connections_socket_ids(live, socket_ids);
    size_t plain = 0;
    for (size_t i = 0; i < count; i++) {
        if (takes_hints(live, socket_ids[i], &outgoing)) {
            connections_send_hinted(live, socket_ids[i], outgoing);
        } else {
            socket_ids[plain++] = socket_ids[i];
        }
    }
    connections_send_some(live, socket_ids, plain, outgoing);
}

void connections_send_all(struct live_match *live, struct outgoing outgoing)
{
    uint64_t socket_ids[SEATS_MAX];
    connections_send_some(live, socket_ids, connections_socket_ids(live, socket_ids), outgoing);
}

static void release(struct live_match *live, struct seat_connection *connection)
{
    struct transport *transport = live->node->options->transport;
    if (connection->socket_id != 0) {
        transport->set_seated(transport, connection->socket_id, live->id, false);
        connection->socket_id = 0;
    }
}

void connections_attach(struct live_match *live, int seat, const struct match_request *attach)
{
    struct seat_connection *connection = &live->connections[seat];
    if (connection->socket_id != attach->socket_id) {
        if (connection->socket_id != 0) {
            connections_send(live, connection->socket_id,
                             (struct outgoing){.kind = OUTGOING_SUPERSEDED});
            live_match_note(live, seat, (struct note){.kind = NOTE_DETACHED, .code = "superseded"});
            release(live, connection);
        }
        bool new_address = connection->address != 0 && connection->address != attach->address;
        live_match_note(live, seat,
                        (struct note){.kind = NOTE_ATTACHED, .new_address = new_address});
        /* We took them for present, so they have noticed a drop before we did. It may be one of
         * many. */
        if (live->match.presence[seat].deadline_ms == NEVER_MS) {
            connection->closed_ms = live_match_now_ms(live);
        }
        connection->socket_id = attach->socket_id;
        connection->address = attach->address;
        connection->local = attach->local;
        connection->heartbeat = heartbeat_new(live_match_now_ms(live));
        ready_revoke(&live->check, seat);

        struct transport *transport = live->node->options->transport;
        transport->set_seated(transport, connection->socket_id, live->id, true);
    }
    connection->hints = attach->hints;
    connections_heard(live, seat);
}

bool connections_defer_to_holder(struct live_match *live, int seat, uint64_t socket_id)
{
    if (!live->match.presence[seat].connected || live->connections[seat].socket_id == socket_id) {
        return false;
    }
    /* As if it had held the seat and lost it, so that it hears when the seat is vacated. */
    struct transport *transport = live->node->options->transport;
    transport->set_seated(transport, socket_id, live->id, true);
    transport->set_seated(transport, socket_id, live->id, false);
    connections_send(live, socket_id, (struct outgoing){.kind = OUTGOING_SUPERSEDED});
    return true;
}

void connections_heard(struct live_match *live, int seat)
{
    heartbeat_heard(&live->connections[seat].heartbeat, live_match_now_ms(live));
    presence_arrive(&live->match, seat);
}

static void leave(struct live_match *live, int seat, int64_t left_ms)
{
    live->node->stats->disconnects += live->match.presence[seat].connected &&
                                      match_has_started(&live->match) &&
                                      presence_matters(&live->match, seat);
    presence_leave(&live->match, seat, left_ms);
    ready_revoke(&live->check, seat);
    struct transport *transport = live->node->options->transport;
    transport->on_vacated(transport, live->match.roster.seats[seat].id, live->id);
}

int64_t connections_lag_ms(const struct live_match *live, int seat)
{
    return seat != SEAT_NONE ? max_ms(0, heartbeat_lowest_ms(&live->connections[seat].heartbeat))
                             : 0;
}

void connections_closed(struct live_match *live, int seat, int close_code)
{
    struct seat_connection *connection = &live->connections[seat];
    connection->socket_id = 0;
    connection->closed_ms = live_match_now_ms(live);
    leave(live, seat, connection->closed_ms);
    live_match_note(
        live, seat,
        (struct note){.kind = NOTE_DETACHED, .code = "closed", .close_code = close_code});
}

void connections_ponged(struct live_match *live, int seat, int64_t n, int64_t now_ms)
{
    struct heartbeat *heartbeat = &live->connections[seat].heartbeat;
    int64_t rtt_ms = heartbeat_ponged(heartbeat, n, now_ms);
    if (rtt_ms >= 0) {
        histogram_add(&live->node->stats->round_trip_ms, rtt_ms);
        if (heartbeat_turned_slow(heartbeat, live->match.roster.terms.timing.rtt_max_ms)) {
            live_match_note(live, seat, (struct note){.kind = NOTE_SLOW});
        }
    }
}

void connections_ping(struct live_match *live, int seat, int count)
{
    struct seat_connection *connection = &live->connections[seat];
    for (int i = 0; i < count; i++) {
        int32_t n = (int32_t)(options_random(live->node->options) & INT32_MAX);
        heartbeat_pinged(&connection->heartbeat, n, live_match_now_ms(live));
        connections_send(live, connection->socket_id,
                         (struct outgoing){.kind = OUTGOING_PING,
                                           .n = n,
                                           .rtt_ms = heartbeat_lowest_ms(&connection->heartbeat)});
    }
}

void connections_ping_all(struct live_match *live)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id != 0) {
            connections_ping(live, seat, 1);
        }
    }
}

void connections_ping_early(struct live_match *live, int64_t now_ms)
{
    int64_t silence_ms = live->match.roster.terms.timing.silence_ms;
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        const struct seat_connection *connection = &live->connections[seat];
        if (connection->socket_id != 0 &&
            now_ms >= heartbeat_early_ping_ms(&connection->heartbeat, silence_ms)) {
            connections_ping(live, seat, 1);
        }
    }
}

static void check_heartbeat(struct live_match *live, int seat)
{
    const struct heartbeat *heartbeat = &live->connections[seat].heartbeat;
    int64_t silence_ms = live->match.roster.terms.timing.silence_ms;
    /* The second look books the next ping. */
    while (live_match_reached(live, heartbeat_next_ping_ms(heartbeat, silence_ms))) {
        connections_ping(live, seat, 1);
    }
    if (live->match.presence[seat].connected && !live->match.pause.active &&
        live_match_reached(live, heartbeat->heard_ms + silence_ms + 1)) {
        leave(live, seat, heartbeat->heard_ms);
        live_match_note(live, seat, (struct note){.kind = NOTE_SILENT});
    }
}

static void announce_presence(struct live_match *live, int seat)
{
    struct seat_connection *connection = &live->connections[seat];
    bool connected = live->match.presence[seat].connected;
    if (connection->shown_connected == connected ||
        !(roster_accounts(&live->match.roster) & 1U << seat) ||
        !presence_matters(&live->match, seat) || !live_match_may_act(live)) {
        return;
    }
    if (!connected &&
        !live_match_reached(live, live->match.presence[seat].left_ms + PRESENCE_HIDDEN_MS + 1)) {
        return;
    }
    connection->shown_connected = connected;

    uint64_t others[SEATS_MAX];
    size_t count = 0;
    for (int other = 0; other < live->match.roster.count; other++) {
        if (other != seat && live->connections[other].socket_id != 0) {
            others[count++] = live->connections[other].socket_id;
        }
    }
    connections_send_some(live, others, count,
                          (struct outgoing){.kind = OUTGOING_PRESENCE, .seat = seat});
}

void connections_check_heartbeats(struct live_match *live)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id != 0) {
            check_heartbeat(live, seat);
        }
    }
}

void connections_announce_presence(struct live_match *live)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        announce_presence(live, seat);
    }
}

void connections_resume(struct live_match *live)
{
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id != 0) {
            heartbeat_heard(&live->connections[seat].heartbeat, live_match_now_ms(live));
        }
    }
    connections_ping_all(live);
}

void connections_start_match(struct live_match *live, const struct roster *roster)
{
    int64_t now_ms = live_match_now_ms(live);
    connections_reseat(live, roster);
    presence_restart(&live->match, now_ms);
    for (int seat = 0; seat < roster->count; seat++) {
        heartbeat_heard(&live->connections[seat].heartbeat, now_ms);
    }
}

void connections_reseat(struct live_match *live, const struct roster *roster)
{
    const struct roster *old = &live->match.roster;
    struct seat_connection before[SEATS_MAX];
    memcpy(before, live->connections, sizeof before);
    connections_init(live);
    for (int was = 0; was < old->count; was++) {
        int seat = roster_seat_of(roster, old->seats[was].id);
        if (seat == SEAT_NONE) {
            release(live, &before[was]);
        } else if (was == roster_seat_of(old, old->seats[was].id)) {
            live->connections[seat] = before[was];
        }
    }
    match_reseat(&live->match, roster, live_match_now_ms(live));
}

void connections_release(struct live_match *live)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        release(live, &live->connections[seat]);
    }
}
