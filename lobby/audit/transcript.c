#include "lobby/audit/transcript.h"

#include <stddef.h>
#include <string.h>

#include "ledger/money/amount.h"

/* Between fields, `next` is at the "(" or "," that comes before one. */
static bool open_field(struct row_reader *reader)
{
    reader->failed |= *reader->next != '(' && *reader->next != ',';
    reader->next += !reader->failed;
    return !reader->failed;
}

static bool ends_field(char c)
{
    return c == ',' || c == ')' || c == '\0';
}

static bool take(const char **text, char wanted)
{
    bool found = **text == wanted;
    *text += found;
    return found;
}

void row_word(struct row_reader *reader, char word[ROW_WORD_SIZE])
{
    size_t length = 0;
    if (open_field(reader)) {
        const char *at = reader->next;
        bool quoted = take(&at, '"');
        while (length < ROW_WORD_SIZE - 1 && *at >= ' ' && *at <= '~' && *at != '"' &&
               *at != '\\' && (quoted || !ends_field(*at))) {
            word[length++] = *at++;
        }
        reader->failed = (quoted && (length == 0 || !take(&at, '"'))) || !ends_field(*at);
        reader->next = at;
    }
    word[reader->failed ? 0 : length] = '\0';
}

static bool take_number(const char **text, int64_t *number)
{
    const char *first = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number)) {
            return false;
        }
    }
    return *text != first;
}

int64_t row_number(struct row_reader *reader, int64_t if_null, int64_t max)
{
    if (!open_field(reader) || ends_field(*reader->next)) {
        return if_null;
    }
    int64_t number = 0;
    bool negative = max == INT64_MAX && take(&reader->next, '-');
    reader->failed = !take_number(&reader->next, &number) || number > max;
    if (reader->failed) {
        return if_null;
    }
    return negative ? -number : number;
}

static bool take_signed(const char **at, int64_t *number)
{
    bool negative = take(at, '-');
    bool found = take_number(at, number);
    if (found && negative) {
        *number = -*number;
    }
    return found;
}

int row_numbers(struct row_reader *reader, int64_t *numbers, int room)
{
    char word[ROW_WORD_SIZE];
    row_word(reader, word);
    const char *at = word;
    int count = 0;
    if (take(&at, '{')) {
        while (count < room && (count == 0 || take(&at, ',')) &&
               take_signed(&at, &numbers[count])) {
            count++;
        }
        reader->failed |= !take(&at, '}');
    }
    reader->failed |= *at != '\0';
    return reader->failed ? 0 : count;
}

bool row_begins(const struct row_reader *reader)
{
    return !reader->failed && *reader->next != '\0';
}

void row_end(struct row_reader *reader)
{
    reader->failed |= !take(&reader->next, ')');
    take(&reader->next, '\n');
}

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
        reader->failed |= players[seat] < -COMPUTER_LEVELS;
    }

    struct terms *terms = &roster->terms;
    terms->stake = row_number(reader, 0, AMOUNT_MAX);
    terms->fee_bps = (int32_t)row_number(reader, 0, BPS_WHOLE);
    row_word(reader, word);
    bool known = mode_parse(word, &terms->mode);
    row_word(reader, word);
    known =
        known && format_parse(word, &terms->format) && variant_exists(terms->mode, terms->format);
    row_word(reader, word);
    known &= clock_kind_parse(word, &terms->clock);
    int64_t seats = row_number(reader, 0, SEATS_MAX);
    terms->rules_version = (int32_t)row_number(reader, 0, INT32_MAX);
    terms->timing = read_timing(reader);
    row_end(reader);

    int64_t pot = 0;
    return !reader->failed && known && seats == terms_seats(terms) && seats == roster->count &&
           (terms->stake == 0 || roster_accounts(roster) == (1U << seats) - 1) &&
           amount_multiply(terms->stake, seats, &pot);
}

/* Every row has the columns of every kind of event. */
struct columns {
    int seat;
    int ply;
    int32_t used_ms;
    char move[ROW_WORD_SIZE];
    int cause;
    int outcome;
    int reason;
    int winner_count;
    int64_t winners[SEATS_MAX];
};

static int read_name(struct row_reader *reader, int (*named)(const char *name))
{
    char name[ROW_WORD_SIZE];
    row_word(reader, name);
    return named(name);
}

static void read_columns(struct row_reader *reader, struct columns *columns)
{
    columns->seat = (int)row_number(reader, SEAT_NONE, SEATS_MAX - 1);
    columns->ply = (int)row_number(reader, -1, INT16_MAX);
    columns->used_ms = read_ms(reader);
    row_word(reader, columns->move);
    columns->cause = read_name(reader, cause_named);
    row_number(reader, 0, INT64_MAX); /* the first symptom, and who was away: no clock uses them */
    row_numbers(reader, (int64_t[SEATS_MAX]){0}, SEATS_MAX);
    columns->outcome = read_name(reader, outcome_named);
    columns->reason = read_name(reader, reason_named);
    columns->winner_count = row_numbers(reader, columns->winners, SEATS_MAX);
}

static bool take_result(const struct columns *columns, struct result *result)
{
    *result = (struct result){
        .outcome = (enum outcome)columns->outcome,
        .reason = (enum reason)columns->reason,
        .quitter = columns->seat != SEAT_NONE ? 1U << columns->seat : 0,
    };
    for (int i = 0; i < columns->winner_count; i++) {
        if (columns->winners[i] < 0 || columns->winners[i] >= SEATS_MAX) {
            return false;
        }
        result->winners |= 1U << columns->winners[i];
    }
    return columns->outcome >= 0 && columns->reason >= 0;
}

static bool take_own_columns(const struct columns *columns, struct event *event)
{
    switch (event->kind) {
    case EVENT_MOVED:
        event->moved.seat = (int16_t)columns->seat;
        event->moved.ply = (int16_t)columns->ply;
        event->moved.used_ms = columns->used_ms;
        return move_parse(columns->move, strlen(columns->move), &event->moved.move);
    case EVENT_ELIMINATED:
        event->eliminated.seat = columns->seat;
        event->eliminated.reason = (enum reason)columns->reason;
        return columns->reason >= 0;
    case EVENT_UNDONE:
        event->undone.ply = columns->ply;
        event->undone.used_ms = columns->used_ms;
        return true;
    case EVENT_PAUSED:
        event->paused.cause = (enum cause)columns->cause;
        return columns->cause >= 0;
    case EVENT_ENDED:
        return take_result(columns, &event->ended);
    case EVENT_STARTED:
    case EVENT_RESUMED:
        break;
    }
    return true;
}

bool transcript_read_event(struct row_reader *reader, struct event *event, int64_t *at_ms)
{
    *event = (struct event){.seq = (uint32_t)row_number(reader, 0, INT32_MAX)};
    *at_ms = row_number(reader, 0, INT64_MAX) / 1000;
    int kind = read_name(reader, event_kind_named);
    event->kind = (enum event_kind)kind;
    event->turn = (int)row_number(reader, SEAT_NONE, SEATS_MAX - 1);
    event->remaining_ms = read_ms(reader);
    struct columns columns;
    read_columns(reader, &columns);
    row_end(reader);
    return kind >= 0 && !reader->failed && take_own_columns(&columns, event);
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

    int64_t *total = &payment->misdirected;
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
