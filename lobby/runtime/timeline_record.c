#include "lobby/runtime/timeline_record.h"

#include <string.h>

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/runtime/state.h"

static void observe(const struct table *table, int seat, struct note note, int64_t at_ms)
{
    const struct runtime_options *options = &table->runtime->options;
    if (options->on_note == NULL || player_computer_level(&table->match.roster.seats[seat]) > 0) {
        return;
    }
    const struct match *match = &table->match;
    const struct heartbeat *link = &table->places[seat].link;
    bool held = match->roster.status == STATUS_PLAYING && match->pause.owes_event &&
                at_ms > match->pause.declared_ms;

    note.match_id = table->id;
    note.player_id = match->roster.seats[seat].id;
    note.at_ms = at_ms;
    note.seq = match->seq;
    note.status = held ? STATUS_PAUSED : match->roster.status;
    note.deadline_ms = note.status == STATUS_PLAYING ? match_turn_deadline_ms(match) : NEVER_MS;
    note.trips = heartbeat_round_trips(link);
    note.quiet_ms = at_ms - link->heard_ms;
    note.return_ms = presence_remaining_ms(match, seat, at_ms);
    options->on_note(options->context, &note);
}

void timeline_record_seat(const struct table *table, int seat, struct note note)
{
    observe(table, seat, note, runtime_now_ms(table->runtime));
}

void timeline_record_refusal(const struct table *table, const struct match_request *request,
                             const char *code)
{
    int seat = table->open ? roster_seat_of(&table->match.roster, request->player_id) : SEAT_NONE;
    if (seat == SEAT_NONE || (request->kind != REQUEST_MOVE && request->kind != REQUEST_RESIGN)) {
        return;
    }
    struct note note = {
        .kind = strcmp(code, refusal_code(REFUSAL_NOT_PLAYING)) == 0 ? NOTE_UNTIMELY : NOTE_REFUSED,
        .code = code,
        .is_move = request->kind == REQUEST_MOVE,
        .ply = request->move.ply,
    };
    memcpy(note.said, request->said, sizeof note.said);
    /* A request that found the inbox full was never stamped. */
    int64_t received_ms = request->move.received_ms;
    observe(table, seat, note, received_ms != 0 ? received_ms : runtime_now_ms(table->runtime));
}

static void witness_going(const struct table *table, int seat, bool quit, enum reason reason,
                          int64_t delay_ms)
{
    if (quit && (reason == REASON_TIMEOUT || reason == REASON_ABANDONED)) {
        timeline_record_seat(table, seat,
                             (struct note){.kind = NOTE_EXPIRED, .delay_ms = delay_ms});
    }
    if (table->places[seat].socket_id != 0) {
        timeline_record_seat(table, seat, (struct note){.kind = NOTE_CONNECTED});
    }
}

static void witness_ending(const struct table *table, const struct result *result, int64_t delay_ms)
{
    for (int seat = 0; seat < table->match.roster.count; seat++) {
        bool quit = result->outcome == OUTCOME_VOID || (result->quitter & 1U << seat) != 0;
        if (presence_matters(&table->match, seat)) {
            witness_going(table, seat, quit, result->reason, delay_ms);
        }
    }
}

void timeline_record_event(const struct table *table, const struct event *event, int64_t delay_ms)
{
    if (event->kind == EVENT_MOVED && delay_ms >= NOTE_DELAY_MIN_MS) {
        timeline_record_seat(table, event->moved.seat,
                             (struct note){.kind = NOTE_DELAYED, .delay_ms = delay_ms});
    } else if (event->kind == EVENT_ELIMINATED) {
        witness_going(table, event->eliminated.seat, true, event->eliminated.reason, delay_ms);
    } else if (event->kind == EVENT_ENDED) {
        witness_ending(table, &event->ended, delay_ms);
    }
}
