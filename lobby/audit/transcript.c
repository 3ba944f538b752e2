#include "lobby/audit/transcript.h"

#include <string.h>

#include "ledger/amount.h"

static int32_t read_ms(struct row_reader *reader)
{
    return (int32_t)row_number(reader, 0, INT32_MAX);
}

static struct timing read_timing(struct row_reader *reader)
{
    struct timing timing;
    timing.turn_ms = read_ms(reader);
    timing.reconnect_ms = read_ms(reader);
    timing.ready_ms = read_ms(reader);
    timing.rtt_max_ms = read_ms(reader);
    timing.silence_ms = read_ms(reader);
    timing.return_ms = read_ms(reader);
    timing.outage_void_ms = read_ms(reader);
    return timing;
}

bool transcript_read_terms(struct row_reader *reader, struct roster *roster)
{
    *roster = (struct roster){.id = row_number(reader, 0, INT64_MAX), .status = STATUS_READYING};
    char word[ROW_WORD_SIZE];
    row_word(reader, word); /* when the lobby opened */
    int64_t players[SEATS_MAX];
    roster->count = row_numbers(reader, players, SEATS_MAX);
    for (int seat = 0; seat < roster->count; seat++) {
        roster->seats[seat].id = players[seat];
    }

    struct terms *terms = &roster->terms;
    terms->stake = row_number(reader, 0, AMOUNT_MAX);
    terms->fee_bps = (int32_t)row_number(reader, 0, BPS_WHOLE);
    row_word(reader, word);
    bool known = mode_parse(word, &terms->mode);
    row_word(reader, word);
    known &= format_parse(word, &terms->format);
    row_word(reader, word);
    known &= clock_kind_parse(word, &terms->clock);
    int64_t seats = row_number(reader, 0, SEATS_MAX);
    terms->rules_version = (int32_t)row_number(reader, 0, INT32_MAX);
    terms->timing = read_timing(reader);
    row_end(reader);

    int64_t pot = 0;
    return !reader->failed && known && seats == terms_seats(terms) && seats == roster->count &&
           amount_multiply(terms->stake, seats, &pot);
}

/* Every row has the columns of every kind of event. Each of these three takes its own, and keeps
 * them if the event is of its kind. */
static bool read_moved(struct row_reader *reader, struct event *event)
{
    int16_t seat = (int16_t)row_number(reader, SEAT_NONE, SEATS_MAX - 1);
    int16_t ply = (int16_t)row_number(reader, -1, INT16_MAX);
    int32_t used_ms = read_ms(reader);
    char move[ROW_WORD_SIZE];
    row_word(reader, move);
    if (event->kind != EVENT_MOVED) {
        return true;
    }
    event->moved.seat = seat;
    event->moved.ply = ply;
    event->moved.used_ms = used_ms;
    return move_parse(move, strlen(move), &event->moved.move);
}

static bool read_paused(struct row_reader *reader, struct event *event)
{
    char name[ROW_WORD_SIZE];
    row_word(reader, name);
    row_number(reader, 0, INT64_MAX); /* the first symptom, and who was away: no clock uses them */
    row_numbers(reader, (int64_t[SEATS_MAX]){0}, SEATS_MAX);
    if (event->kind != EVENT_PAUSED) {
        return true;
    }
    int cause = cause_named(name);
    event->paused.cause = (enum cause)cause;
    return cause >= 0;
}

static bool read_ended(struct row_reader *reader, struct event *event)
{
    char outcome_name[ROW_WORD_SIZE];
    char reason_name[ROW_WORD_SIZE];
    int64_t winners[SEATS_MAX];
    row_word(reader, outcome_name);
    row_word(reader, reason_name);
    int count = row_numbers(reader, winners, SEATS_MAX);
    if (event->kind != EVENT_ENDED) {
        return true;
    }
    int outcome = outcome_named(outcome_name);
    int reason = reason_named(reason_name);
    event->ended = (struct result){(enum outcome)outcome, (enum reason)reason, 0};
    for (int i = 0; i < count; i++) {
        if (winners[i] >= SEATS_MAX) {
            return false;
        }
        event->ended.winners |= 1U << winners[i];
    }
    return outcome >= 0 && reason >= 0;
}

bool transcript_read_event(struct row_reader *reader, struct event *event, int64_t *at_ms)
{
    *event = (struct event){.seq = (uint32_t)row_number(reader, 0, INT32_MAX)};
    *at_ms = row_number(reader, 0, INT64_MAX) / 1000;
    char name[ROW_WORD_SIZE];
    row_word(reader, name);
    int kind = event_kind_named(name);
    event->kind = (enum event_kind)kind;
    event->turn = (int)row_number(reader, SEAT_NONE, SEATS_MAX - 1);
    event->remaining_ms = read_ms(reader);
    bool known = kind >= 0 && read_moved(reader, event) && read_paused(reader, event) &&
                 read_ended(reader, event);
    row_end(reader);
    return known && !reader->failed;
}

static bool read_transfer(struct row_reader *reader, const struct roster *roster,
                          struct payment *payment)
{
    char kind[ROW_WORD_SIZE];
    row_number(reader, 0, INT16_MAX); /* the line */
    row_word(reader, kind);
    bool from_pot = row_number(reader, 0, INT64_MAX) == roster->id && strcmp(kind, "escrow") == 0;
    row_word(reader, kind);
    int seat = roster_seat_of(roster, row_number(reader, 0, INT64_MAX));
    int64_t amount = row_number(reader, 0, AMOUNT_MAX);
    row_end(reader);

    int64_t *total = &payment->astray;
    if (from_pot && strcmp(kind, "fees") == 0) {
        total = &payment->paid.fee;
    } else if (from_pot && strcmp(kind, "wallet") == 0 && seat != SEAT_NONE) {
        total = &payment->paid.payouts[seat];
    }
    return amount_add(*total, amount, total);
}

bool transcript_read_payment(const char *record, const struct roster *roster,
                             struct payment *payment)
{
    struct row_reader reader = {record, false};
    char word[ROW_WORD_SIZE];
    row_number(&reader, 0, INT64_MAX); /* the id */
    row_word(&reader, word);
    *payment = (struct payment){.paid.refund = strcmp(word, "refund") == 0};
    bool settles = payment->paid.refund || strcmp(word, "payout") == 0;
    row_word(&reader, word); /* the key */
    settles &= row_number(&reader, 0, INT64_MAX) == roster->id;
    row_word(&reader, word);           /* when it was posted */
    row_word(&reader, word);           /* the reference */
    row_word(&reader, word);           /* the memo */
    row_number(&reader, 0, INT64_MAX); /* what it corrects */
    row_end(&reader);

    while (settles && row_begins(&reader)) {
        settles = read_transfer(&reader, roster, payment);
    }
    return settles && !reader.failed;
}
