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

int places_seat_of(const struct table *table, uint64_t viewer)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].viewer == viewer) {
            return seat;
        }
    }
    return SEAT_NONE;
}

size_t places_viewers(const struct table *table, uint64_t viewers[SEATS_MAX])
{
    size_t count = 0;
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].viewer != 0) {
            viewers[count++] = table->places[seat].viewer;
        }
    }
    return count;
}

void places_tell_some(struct table *table, const uint64_t *viewers, size_t count,
                      struct notice notice)
{
    struct audience *audience = table->runtime->options.audience;
    notice.match_id = table->id;
    notice.match = table->open ? &table->match : NULL;
    notice.now_ms = runtime_now_ms(table->runtime);
    if (count > 0) {
        audience->tell(audience, viewers, count, &notice);
    }
}

void places_tell(struct table *table, uint64_t viewer, struct notice notice)
{
    places_tell_some(table, &viewer, 1, notice);
}

void places_tell_all(struct table *table, struct notice notice)
{
    uint64_t viewers[SEATS_MAX];
    places_tell_some(table, viewers, places_viewers(table, viewers), notice);
}

static void let_go(struct table *table, struct place *place)
{
    struct audience *audience = table->runtime->options.audience;
    if (place->viewer != 0) {
        audience->seat(audience, place->viewer, table->id, false);
        place->viewer = 0;
    }
}

void places_take(struct table *table, int seat, const struct request *attach)
{
    struct place *place = &table->places[seat];
    if (place->viewer != attach->viewer) {
        if (place->viewer != 0) {
            places_tell(table, place->viewer, (struct notice){.kind = NOTICE_SUPERSEDED});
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
        place->viewer = attach->viewer;
        place->address = attach->address;
        place->local = attach->local;
        place->link = heartbeat_new(runtime_now_ms(table->runtime));
        ready_revoke(&table->check, seat);

        struct audience *audience = table->runtime->options.audience;
        audience->seat(audience, place->viewer, table->id, true);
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
    table->runtime->tally.disconnects += table->match.presence[seat].connected &&
                                         match_has_started(&table->match) &&
                                         presence_matters(&table->match, seat);
    presence_leave(&table->match, seat, left_ms);
    ready_revoke(&table->check, seat);
    struct audience *audience = table->runtime->options.audience;
    audience->vacate(audience, table->match.roster.seats[seat].id, table->id);
}

int64_t places_lag_ms(const struct table *table, int seat)
{
    return seat != SEAT_NONE ? max_ms(0, heartbeat_lowest_ms(&table->places[seat].link)) : 0;
}

void places_closed(struct table *table, int seat)
{
    struct place *place = &table->places[seat];
    place->viewer = 0;
    place->closed_ms = runtime_now_ms(table->runtime);
    leave(table, seat, place->closed_ms);
}

void places_ping(struct table *table, int seat, int count)
{
    struct place *place = &table->places[seat];
    for (int i = 0; i < count; i++) {
        int32_t n = (int32_t)(runtime_random(table->runtime) & INT32_MAX);
        heartbeat_pinged(&place->link, n, runtime_now_ms(table->runtime));
        places_tell(table, place->viewer,
                    (struct notice){
                        .kind = NOTICE_PING, .n = n, .rtt_ms = heartbeat_lowest_ms(&place->link)});
    }
}

void places_ping_all(struct table *table)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].viewer != 0) {
            places_ping(table, seat, 1);
        }
    }
}

void places_ping_along(struct table *table, int64_t now_ms)
{
    int64_t silence_ms = table->match.roster.terms.timing.silence_ms;
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        const struct place *place = &table->places[seat];
        if (place->viewer != 0 && now_ms >= heartbeat_early_ping_ms(&place->link, silence_ms)) {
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
    if (table->match.presence[seat].connected && !table->match.hold.active &&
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
        if (other != seat && table->places[other].viewer != 0) {
            others[count++] = table->places[other].viewer;
        }
    }
    places_tell_some(table, others, count, (struct notice){.kind = NOTICE_PRESENCE, .seat = seat});
}

void places_tend(struct table *table)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].viewer != 0) {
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
        if (table->places[seat].viewer != 0) {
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
        struct request attach = {
            .kind = REQUEST_ATTACH,
            .match_id = table->id,
            .player_id = match->roster.seats[seat].id,
            .viewer = place->viewer,
            .address = place->address,
            .after = match->seq,
        };
        if (place->viewer != 0) {
            timeline_record_seat(table, seat,
                                 (struct note){.kind = NOTE_DETACHED, .code = "handed_over"});
            request_queue_put_first(table, &attach);
        }
    }
    places_release(table);
}
