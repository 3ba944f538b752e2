#include "lobby/runtime/pregame.h"

#include "engine/base/instant.h"
#include "lobby/runtime/seat_connections.h"

static int64_t seat_kept_until_ms(const struct live_match *live, int seat)
{
    return ready_seat_kept_until_ms(&live->match, seat, live->node->options->invite_ms);
}

static void show_countdown(struct live_match *live, int seat, enum outgoing_kind kind,
                           int64_t deadline_ms)
{
    int64_t remaining_ms = max_ms(0, deadline_ms - live_match_now_ms(live));
    connections_send(live, live->connections[seat].socket_id,
                     (struct outgoing){.kind = kind, .remaining_ms = remaining_ms});
}

void pregame_show_check(struct live_match *live, int seat)
{
    if (live->match.pause.active) {
        return; /* it begins again when the pause ends */
    }
    if (!live->check.awaits_host) {
        show_countdown(live, seat, OUTGOING_READY_CHECK, live->check.deadline_ms);
    } else if (ready_lacks_host(&live->match)) {
        show_countdown(live, seat, OUTGOING_AWAITING_HOST, seat_kept_until_ms(live, HOST_SEAT));
    }
}

void pregame_begin_check(struct live_match *live, bool excused)
{
    live->check = ready_lacks_host(&live->match)
                      ? ready_await_host()
                      : ready_begin(&live->match.roster.terms, excused, live_match_now_ms(live));
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        if (live->connections[seat].socket_id != 0) {
            pregame_show_check(live, seat);
            connections_ping(live, seat, HEARTBEAT_SAMPLES);
        }
    }
}

void pregame_measure(struct live_match *live, int seat, int64_t at_ms)
{
    if (live->connections[seat].socket_id != 0) {
        ready_measure(&live->check, &live->match.roster.terms, seat,
                      &live->connections[seat].heartbeat, at_ms);
    }
}

void pregame_show_connection(struct live_match *live, int seat)
{
    int64_t rtt_ms = heartbeat_settled_ms(&live->connections[seat].heartbeat);
    if (rtt_ms >= 0 && !(live->check.passed & 1U << seat)) {
        connections_send(live, live->connections[seat].socket_id,
                         (struct outgoing){.kind = OUTGOING_CONNECTION, .rtt_ms = rtt_ms});
    }
}

static void take_roster(struct live_match *live, const struct roster *roster)
{
    /* Whoever leaves hears of it too, before their socket is let go. */
    uint64_t socket_ids[SEATS_MAX];
    size_t count = connections_socket_ids(live, socket_ids);
    connections_reseat(live, roster);
    connections_send_some(live, socket_ids, count, (struct outgoing){.kind = OUTGOING_LOBBY});
    if (roster->status == STATUS_READYING) {
        pregame_begin_check(live, false);
    }
}

static void unseat(struct live_match *live, struct unseating unseating)
{
    const struct roster *roster = &live->match.roster;
    struct write write = {
        .kind = WRITE_UNSEAT,
        .version = roster->version,
        .roster = *roster,
        .unseating = unseating,
    };
    roster_player_ids(roster, write.unseated_ids);
    roster_unseat(&write.roster, unseating.seats);
    live_match_write(live, &write);
}

static void announce_unseated(struct live_match *live, int64_t player_id, const char *code)
{
    const struct roster *roster = &live->match.roster;
    for (int seat = 0; seat < roster->count; seat++) {
        struct outgoing outgoing = {
            .kind = OUTGOING_UNSEATED,
            .player_id = player_id,
            .code = roster->seats[seat].id == player_id ? code : ineligible_public_code(code),
        };
        if (live->connections[seat].socket_id != 0) {
            connections_send(live, live->connections[seat].socket_id, outgoing);
        }
    }
}

void pregame_unseated(struct live_match *live, const struct write *write)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (write->unseating.seats & 1U << seat) {
            announce_unseated(live, write->unseated_ids[seat], write->unseating.codes[seat]);
        }
    }
    take_roster(live, &write->roster);
}

/* A bit for each pair of seats in `roster` whose sockets come from one address. */
static unsigned find_housemates(const struct live_match *live, const struct roster *roster)
{
    unsigned pairs = 0;
    for (int seat = 0; seat < roster->count; seat++) {
        const struct seat_connection *own =
            &live->connections[roster_seat_of(&live->match.roster, roster->seats[seat].id)];
        for (int later = seat + 1; later < roster->count && !own->local; later++) {
            int was = roster_seat_of(&live->match.roster, roster->seats[later].id);
            pairs |= (unsigned)(live->connections[was].address == own->address)
                     << (seat * SEATS_MAX + later);
        }
    }
    return pairs;
}

static void start(struct live_match *live, const struct player_status *statuses)
{
    const struct roster *roster = &live->match.roster;
    struct write write = {
        .kind = WRITE_START,
        .decision = referee_start(&live->match),
        .version = roster->version,
        .roster = *roster,
    };
    roster_shuffle(&write.roster, options_random(live->node->options));
    write.housemates = write.roster.terms.stake > 0 ? find_housemates(live, &write.roster) : 0;

    int64_t wallets[SEATS_MAX];
    roster_player_ids(&write.roster, wallets);
    write.posting = posting_stake(live->id, terms_pot(&write.roster.terms), wallets);
    for (int seat = 0; seat < write.roster.count; seat++) {
        int was = roster_seat_of(roster, wallets[seat]);
        write.account_versions[seat] = statuses[was].version;
    }
    live_match_write(live, &write);
}

bool pregame_may_start(const struct live_match *live)
{
    return live->match.roster.status == STATUS_READYING && !live->match.pause.active &&
           ready_all_passed(&live->check, &live->match.roster);
}

void pregame_loaded(struct live_match *live, const struct match_record *record)
{
    /* A record can show our own write before its answer comes, and only the answer counts. */
    live->owed_record = live->pending != NULL;
    if (live->owed_record || record->event_count > 0) {
        return;
    }
    if (record->roster.version > live->match.roster.version) {
        take_roster(live, &record->roster);
    } else if (record->roster.version == live->match.roster.version && record->has_statuses &&
               pregame_may_start(live)) {
        struct unseating ineligible = ready_ineligible(
            &live->match.roster, &live->node->options->policy, record->player_statuses);
        if (ineligible.seats != 0) {
            unseat(live, ineligible);
        } else {
            start(live, record->player_statuses);
        }
    }
}

/* A seated player's request that came in time may be waiting for a record, or behind one that is.
 */
static bool may_enforce(struct live_match *live, int64_t deadline_ms)
{
    const struct queued_request *queued = NULL;
    TAILQ_FOREACH (queued, &live->requests, link) {
        if (queued->received_ms <= deadline_ms &&
            roster_seat_of(&live->match.roster, queued->request.player_id) != SEAT_NONE) {
            return false;
        }
    }
    return live_match_may_enforce(live, deadline_ms);
}

static void unseat_absentees(struct live_match *live)
{
    int64_t first_ms = NEVER_MS;
    for (int seat = 0; seat < live->match.roster.count; seat++) {
        first_ms = min_ms(first_ms, seat_kept_until_ms(live, seat));
    }
    if (first_ms != NEVER_MS && may_enforce(live, first_ms)) {
        unseat(live, ready_absentees(&live->match, live->node->options->invite_ms, first_ms + 1));
    }
}

static void advance_check(struct live_match *live)
{
    bool lacks_host = ready_lacks_host(&live->match);
    if (live->check.awaits_host && !lacks_host) {
        pregame_begin_check(live, true);
    }
    if (!live->check.awaits_host && may_enforce(live, live->check.deadline_ms)) {
        if (lacks_host) {
            pregame_begin_check(live, true); /* which drops the confirmations, and waits */
        } else {
            unseat(live, ready_failures(&live->check, &live->match.roster));
        }
    }
    if (live->check.awaits_host) {
        unseat_absentees(live);
    }
}

void pregame_advance(struct live_match *live)
{
    const struct match *match = &live->match;
    if (live->owed_record || pregame_may_start(live)) {
        /* A start too is decided on a fresh record, for the accounts as they are now. */
        if (!live->load_sent && live_match_reached(live, live->retry_ms)) {
            live->needs.load = true;
        }
    } else if (match->pause.active) {
        return;
    } else if (match->roster.status == STATUS_READYING) {
        advance_check(live);
    } else {
        unseat_absentees(live);
    }
}
