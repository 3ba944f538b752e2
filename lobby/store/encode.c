#include "lobby/store/encode.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/append.h"

enum {
    /* Six common columns and the kind's own. Each takes at most 64 bytes, with its key. */
    EVENT_TEXT_SIZE = (6 + EVENT_COLUMNS_MAX) * 64
};

struct text {
    FILE *stream;
    char *data;
    size_t size;
};

static void text_open(struct text *text)
{
    text->stream = open_memstream(&text->data, &text->size);
    if (text->stream == NULL) {
        abort();
    }
}

__attribute__((format(printf, 2, 3))) static void put(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vfprintf(text->stream, format, arguments) < 0) {
        abort();
    }
    va_end(arguments);
}

static void put_plain(struct text *text, const char *plain)
{
    if (fputs_unlocked(plain, text->stream) < 0) {
        abort();
    }
}

static char *text_close(struct text *text)
{
    if (fclose(text->stream) != 0) {
        abort();
    }
    return text->data;
}

static const char *comma(size_t index)
{
    return index > 0 ? "," : "";
}

static void put_array(struct text *text, const char *key, const int64_t *values, int count)
{
    put(text, ",\"%s\":[", key);
    for (int i = 0; i < count; i++) {
        put(text, "%s%" PRId64, comma((size_t)i), values[i]);
    }
    put(text, "]");
}

/* For a few bytes whose length the compiler cannot know, a loop beats strlen and memcpy. */
static char *append_short(char *at, const char *text)
{
    while (*text != '\0') {
        *at++ = *text++;
    }
    return at;
}

static char *append_key(char *at, const char *key)
{
    return append_text(append_short(append_text(at, ",\""), key), "\":");
}

static char *append_integer(char *at, const char *key, int64_t value)
{
    at = append_key(at, key);
    return append_number(value < 0 ? append_text(at, "-") : at, "", (uint64_t)llabs(value));
}

static char *append_word(char *at, const char *key, const char *word)
{
    return append_text(append_short(append_text(append_key(at, key), "\""), word), "\"");
}

static char *append_seats(char *at, const char *key, unsigned seats)
{
    at = append_text(append_key(at, key), "[");
    for (size_t seat = 0, count = 0; seat < SEATS_MAX; seat++) {
        if (seats & 1U << seat) {
            at = append_number(at, comma(count++), seat);
        }
    }
    return append_text(at, "]");
}

static char *append_away(char *at, const char *key, const uint16_t away_s[SEATS_MAX])
{
    at = append_text(append_key(at, key), "[");
    for (size_t seat = 0; seat < SEATS_MAX; seat++) {
        at = append_number(at, comma(seat), away_s[seat]);
    }
    return append_text(at, "]");
}

static char *append_column(char *at, const struct event *event, const struct event_column *column)
{
    const void *member = (const char *)event + column->offset;
    const char *key = column->name;
    switch (column->type) {
    case EVENT_COLUMN_INT16:
        return append_integer(at, key, *(const int16_t *)member);
    case EVENT_COLUMN_INT32:
        return append_integer(at, key, *(const int32_t *)member);
    case EVENT_COLUMN_MOVE: {
        char move[MOVE_TEXT_SIZE];
        move_format(*(const struct move *)member, move);
        return append_word(at, key, move);
    }
    case EVENT_COLUMN_CAUSE:
        return append_word(at, key, cause_name(*(const enum cause *)member));
    case EVENT_COLUMN_OUTCOME:
        return append_word(at, key, outcome_name(*(const enum outcome *)member));
    case EVENT_COLUMN_REASON:
        return append_word(at, key, reason_name(*(const enum reason *)member));
    case EVENT_COLUMN_SEATS:
        return append_seats(at, key, *(const unsigned *)member);
    case EVENT_COLUMN_ONE_SEAT: {
        unsigned seats = *(const unsigned *)member;
        return seats != 0 ? append_integer(at, key, __builtin_ctz(seats)) : at;
    }
    case EVENT_COLUMN_AWAY:
        return event->paused.cause == CAUSE_HANDOVER ? append_away(at, key, member) : at;
    }
    abort();
}

static void put_event(struct text *text, const struct write *write, const struct event *event)
{
    char row[EVENT_TEXT_SIZE];
    char *at = append_number(row, "{\"match_id\":", (uint64_t)write->match_id);
    at = append_number(at, ",\"epoch\":", (uint64_t)write->epoch);
    at = append_number(at, ",\"seq\":", event->seq);
    at = append_word(at, "kind", event_kind_name(event->kind));
    if (event->turn != SEAT_NONE) {
        at = append_number(at, ",\"turn\":", (uint64_t)event->turn);
        at = append_number(at, ",\"remaining_ms\":", (uint64_t)event->remaining_ms);
    }
    for (const struct event_column *column = event_columns(event->kind); column->name != NULL;
         column++) {
        at = append_column(at, event, column);
    }
    *append_text(at, "}") = '\0';
    put_plain(text, row);
}

static void put_account(struct text *text, const char *side, struct account account)
{
    put(text, ",\"%s_kind\":\"%s\"", side, account_kind_name(account.kind));
    if (account.id != 0) {
        put(text, ",\"%s_id\":%" PRId64, side, account.id);
    }
}

static void put_posting(struct text *text, const struct posting *posting)
{
    char key[POSTING_KEY_SIZE];
    posting_key(posting, key);
    put(text,
        ",\"postings\":[{\"kind\":\"%s\",\"key\":\"%s\",\"pot_id\":%" PRId64 ",\"transfers\":[",
        posting_kind_name(posting->kind), key, posting->pot_id);
    for (int i = 0; i < posting->count; i++) {
        const struct transfer *transfer = &posting->transfers[i];
        put(text, "%s{\"amount\":%" PRId64, comma((size_t)i), transfer->amount);
        put_account(text, "debit", transfer->debit);
        put_account(text, "credit", transfer->credit);
        put(text, "}");
    }
    put(text, "]}]");
}

static void put_unseatings(struct text *text, const struct write *write)
{
    size_t count = 0;
    put(text, ",\"unseatings\":[");
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (write->unseating.seats & 1U << seat) {
            put(text, "%s{\"player_id\":%" PRId64 ",\"code\":\"%s\",\"strike\":%s}", comma(count++),
                write->unseated_ids[seat], write->unseating.codes[seat],
                write->unseating.strike ? "true" : "false");
        }
    }
    put(text, "]");
}

static void put_players(struct text *text, const struct roster *roster)
{
    int64_t ids[SEATS_MAX];
    roster_player_ids(roster, ids);
    put_array(text, "players", ids, roster->count);
}

static void put_transition(struct text *text, const struct write *write)
{
    enum status status = write->kind == WRITE_START ? STATUS_PLAYING
                         : write->kind == WRITE_END ? STATUS_ENDED
                                                    : write->roster.status;
    put(text, "{\"match_id\":%" PRId64 ",\"epoch\":%d,\"status\":\"%s\"", write->match_id,
        write->epoch, status_name(status));
    if (write->kind != WRITE_END) {
        put(text, ",\"version\":%d", write->version);
        put_players(text, &write->roster);
    }
    if (write->kind == WRITE_START) {
        put_array(text, "account_versions", write->account_versions, write->roster.count);
    }
    if (write->housemates != 0) {
        put(text, ",\"housemates\":%u", write->housemates);
    }
    if (write->kind == WRITE_UNSEAT) {
        put_unseatings(text, write);
    } else {
        put(text, ",\"events\":[");
        for (int i = 0; i < write->decision.count; i++) {
            put(text, "%s", comma((size_t)i));
            put_event(text, write, &write->decision.events[i]);
        }
        put(text, "]");
    }
    if (write->posting.count > 0) {
        put_posting(text, &write->posting);
    }
    put(text, "}");
}

static void put_only_event(struct text *text, const struct write *write)
{
    put_event(text, write, &write->decision.events[0]);
}

static char *encode_batch(struct write *const *writes, size_t count,
                          void (*put_write)(struct text *, const struct write *))
{
    struct text text;
    text_open(&text);
    put(&text, "[");
    for (size_t i = 0; i < count; i++) {
        put_plain(&text, comma(i));
        put_write(&text, writes[i]);
    }
    put(&text, "]");
    return text_close(&text);
}

char *encode_events(struct write *const *writes, size_t count)
{
    return encode_batch(writes, count, put_only_event);
}

char *encode_transitions(struct write *const *writes, size_t count)
{
    return encode_batch(writes, count, put_transition);
}

char *encode_lobby(const struct roster *roster, int64_t owner)
{
    const struct terms *terms = &roster->terms;
    const struct timing *timing = &terms->timing;
    struct text text;
    text_open(&text);
    put(&text, "{\"id\":%" PRId64 ",\"version\":%d,\"status\":\"%s\",\"owner\":%" PRId64,
        roster->id, roster->version, status_name(roster->status), owner);
    put_players(&text, roster);
    put(&text, ",\"keeps_order\":%s", roster->keeps_order ? "true" : "false");
    put(&text, ",\"origin\":\"%s\",\"rated\":%s", origin_name(roster->origin),
        roster->rated ? "true" : "false");
    if (roster->rematch_of != 0) {
        put(&text, ",\"rematch_of\":%" PRId64, roster->rematch_of);
    }
    if (roster->code[0] != '\0') {
        put(&text, ",\"code\":\"%s\"", roster->code);
    }
    put(&text, ",\"created_at\":\"%s\",\"stake\":%" PRId64 ",\"fee_bps\":%d,\"rules_version\":%d",
        roster->created_at, terms->stake, terms->fee_bps, terms->rules_version);
    put(&text, ",\"mode\":\"%s\",\"format\":\"%s\",\"clock\":\"%s\",\"seat_count\":%d",
        mode_name(terms->mode), format_name(terms->format), clock_kind_name(terms->clock),
        terms_seats(terms));
    put(&text, ",\"turn_ms\":%d,\"reconnect_ms\":%d,\"ready_ms\":%d,\"rtt_max_ms\":%d",
        timing->turn_ms, timing->reconnect_ms, timing->ready_ms, timing->rtt_max_ms);
    put(&text, ",\"silence_ms\":%d,\"return_ms\":%d,\"outage_void_ms\":%d}", timing->silence_ms,
        timing->return_ms, timing->outage_void_ms);
    return text_close(&text);
}

char *encode_ids(const int64_t *ids, size_t count)
{
    struct text text;
    text_open(&text);
    put(&text, "{");
    for (size_t i = 0; i < count; i++) {
        put(&text, "%s%" PRId64, comma(i), ids[i]);
    }
    put(&text, "}");
    return text_close(&text);
}

char *encode_queries(const struct match_query *queries, size_t count)
{
    struct text text;
    text_open(&text);
    put(&text, "{");
    for (size_t i = 0; i < count; i++) {
        put(&text, "%s\"(%" PRId64 ",%d,%d)\"", comma(i), queries[i].match_id,
            queries[i].held_version, queries[i].to_start);
    }
    put(&text, "}");
    return text_close(&text);
}
