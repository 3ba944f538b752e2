#include "lobby/runtime/pregame.h"

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

void pregame_show_check(struct table *table, int seat)
{
    if (table->match.pause.active) {
        return; /* it begins again when the hold ends */
    }
    int64_t remaining_ms = max_ms(0, table->check.deadline_ms - runtime_now_ms(table->runtime));
    places_tell(table, table->places[seat].socket_id,
                (struct outgoing){.kind = OUTGOING_READY_CHECK, .remaining_ms = remaining_ms});
}

void pregame_begin_check(struct table *table, bool excused)
{
    table->check = ready_begin(&table->match.roster.terms, excused, runtime_now_ms(table->runtime));
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        if (table->places[seat].socket_id != 0) {
            pregame_show_check(table, seat);
            places_ping(table, seat, HEARTBEAT_SAMPLES);
        }
    }
}

void pregame_measure(struct table *table, int seat, int64_t at_ms)
{
    if (table->places[seat].socket_id != 0) {
        ready_measure(&table->check, &table->match.roster.terms, seat, &table->places[seat].link,
                      at_ms);
    }
}

void pregame_show_connection(struct table *table, int seat)
{
    int64_t rtt_ms = heartbeat_settled_ms(&table->places[seat].link);
    if (rtt_ms >= 0 && !(table->check.passed & 1U << seat)) {
        places_tell(table, table->places[seat].socket_id,
                    (struct outgoing){.kind = OUTGOING_CONNECTION, .rtt_ms = rtt_ms});
    }
}

static void follow(struct table *table, const struct roster *roster)
{
    /* Whoever leaves hears of it too, before their socket is let go. */
    uint64_t socket_ids[SEATS_MAX];
    size_t count = places_viewers(table, socket_ids);
    places_reseat(table, roster);
    places_tell_some(table, socket_ids, count, (struct outgoing){.kind = OUTGOING_LOBBY});
    if (roster->status == STATUS_READYING) {
        pregame_begin_check(table, false);
    }
}

static void unseat(struct table *table, struct unseating unseating)
{
    const struct roster *roster = &table->match.roster;
    struct write write = {
        .kind = WRITE_UNSEAT,
        .version = roster->version,
        .roster = *roster,
        .unseating = unseating,
    };
    roster_player_ids(roster, write.unseated_ids);
    roster_unseat(&write.roster, unseating.seats);
    table_write(table, &write);
}

static void tell_unseated(struct table *table, int64_t player_id, const char *code)
{
    const struct roster *roster = &table->match.roster;
    for (int seat = 0; seat < roster->count; seat++) {
        struct outgoing outgoing = {
            .kind = OUTGOING_UNSEATED,
            .player_id = player_id,
            .code = roster->seats[seat].id == player_id ? code : ineligible_public_code(code),
        };
        if (table->places[seat].socket_id != 0) {
            places_tell(table, table->places[seat].socket_id, outgoing);
        }
    }
}

void pregame_unseated(struct table *table, const struct write *write)
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (write->unseating.seats & 1U << seat) {
            tell_unseated(table, write->unseated_ids[seat], write->unseating.codes[seat]);
        }
    }
    follow(table, &write->roster);
}

/* A bit for each pair of seats in `roster` whose sockets come from one address. */
static unsigned find_housemates(const struct table *table, const struct roster *roster)
{
    unsigned pairs = 0;
    for (int seat = 0; seat < roster->count; seat++) {
        const struct place *own =
            &table->places[roster_seat_of(&table->match.roster, roster->seats[seat].id)];
        for (int later = seat + 1; later < roster->count && !own->local; later++) {
            int was = roster_seat_of(&table->match.roster, roster->seats[later].id);
            pairs |= (unsigned)(table->places[was].address == own->address)
                     << (seat * SEATS_MAX + later);
        }
    }
    return pairs;
}

static void start(struct table *table, const struct match_record *record)
{
    struct write write = {
        .kind = WRITE_START,
        .decision = referee_start(&table->match),
        .version = record->roster.version,
        .roster = record->roster,
    };
    roster_shuffle(&write.roster, runtime_random(table->runtime));
    write.housemates = write.roster.terms.stake > 0 ? find_housemates(table, &write.roster) : 0;

    int64_t wallets[SEATS_MAX];
    roster_player_ids(&write.roster, wallets);
    write.posting = posting_stake(table->id, terms_pot(&write.roster.terms), wallets);
    for (int seat = 0; seat < write.roster.count; seat++) {
        int was = roster_seat_of(&record->roster, wallets[seat]);
        write.account_versions[seat] = record->player_statuses[was].version;
    }
    table_write(table, &write);
}

static bool may_start(const struct table *table)
{
    return table->match.roster.status == STATUS_READYING && !table->match.pause.active &&
           ready_all_passed(&table->check, &table->match.roster);
}

void pregame_loaded(struct table *table, const struct match_record *record)
{
    /* A record can show our own write before its answer comes, and only the answer counts. */
    table->owed_record = table->pending != NULL;
    if (table->owed_record || record->event_count > 0) {
        return;
    }
    if (record->roster.version > table->match.roster.version) {
        follow(table, &record->roster);
    } else if (record->roster.version == table->match.roster.version && may_start(table)) {
        struct unseating ineligible = ready_ineligible(
            &record->roster, &table->runtime->options.policy, record->player_statuses);
        if (ineligible.seats != 0) {
            unseat(table, ineligible);
        } else {
            start(table, record);
        }
    }
}

void pregame_advance(struct table *table)
{
    const struct match *match = &table->match;
    if (table->owed_record || may_start(table)) {
        /* A start too is decided on a fresh record, for the accounts as they are now. */
        if (!table->load_sent && table_reached(table, table->retry_ms)) {
            loader_request(table);
        }
    } else if (match->pause.active) {
        return;
    } else if (match->roster.status == STATUS_READYING) {
        if (table_may_enforce(table, table->check.deadline_ms)) {
            unseat(table, ready_failures(&table->check, &match->roster));
        }
    } else {
        int away = presence_first_due(match);
        if (away != SEAT_NONE && table_may_enforce(table, match->presence[away].deadline_ms)) {
            unseat(table, ready_absentees(match, match->presence[away].deadline_ms + 1));
        }
    }
}
