#include "lobby/store/decode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "engine/base/memory.h"
#include "ledger/money/amount.h"

/* The schema types every column, so a field can only be absent, which reads as 0 or NULL. */
static int64_t number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *word(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static bool read_seat_bits(const json_t *array, unsigned *seats)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_int_t seat = json_integer_value(json_array_get(array, i));
        if (seat < 0 || seat >= SEATS_MAX) {
            return false;
        }
        *seats |= 1U << seat;
    }
    return true;
}

/* `event` starts zeroed. */
static bool read_column(const json_t *row, const struct event_column *column, struct event *event)
{
    void *member = (char *)event + column->offset;
    const json_t *value = json_object_get(row, column->name);
    const char *text = word(row, column->name);
    json_int_t integer = json_integer_value(value);
    switch (column->type) {
    case EVENT_COLUMN_INT16:
        *(int16_t *)member = (int16_t)integer;
        return true;
    case EVENT_COLUMN_INT32:
        *(int32_t *)member = (int32_t)integer;
        return true;
    case EVENT_COLUMN_MOVE:
        return move_parse(text, strlen(text), member);
    case EVENT_COLUMN_CAUSE:
        *(enum cause *)member = (enum cause)cause_named(text);
        return cause_named(text) >= 0;
    case EVENT_COLUMN_OUTCOME:
        *(enum outcome *)member = (enum outcome)outcome_named(text);
        return outcome_named(text) >= 0;
    case EVENT_COLUMN_REASON:
        *(enum reason *)member = (enum reason)reason_named(text);
        return reason_named(text) >= 0;
    case EVENT_COLUMN_SEATS:
        return read_seat_bits(value, member);
    case EVENT_COLUMN_ONE_SEAT:
        if (value != NULL && integer >= 0 && integer < SEATS_MAX) {
            *(unsigned *)member = 1U << integer;
        }
        return true;
    case EVENT_COLUMN_AWAY:
        for (size_t seat = 0; seat < SEATS_MAX; seat++) {
            event->paused.away_s[seat] = (uint16_t)json_integer_value(json_array_get(value, seat));
        }
        return true;
    }
    return false;
}

static bool read_event(const json_t *row, struct event *event)
{
    int kind = event_kind_named(word(row, "kind"));
    if (kind < 0) {
        return false;
    }
    event->kind = (enum event_kind)kind;
    event->seq = (uint32_t)number(row, "seq");
    event->turn = json_object_get(row, "turn") != NULL ? (int)number(row, "turn") : SEAT_NONE;
    event->remaining_ms = (int32_t)number(row, "remaining_ms");
    for (const struct event_column *column = event_columns(event->kind); column->name != NULL;
         column++) {
        if (!read_column(row, column, event)) {
            return false;
        }
    }
    return true;
}

static bool read_events(const json_t *rows, struct match_record *record)
{
    struct event *events = memory_zeroed(json_array_size(rows), sizeof *events);
    record->events = events;
    record->event_count = (uint32_t)json_array_size(rows);
    for (size_t i = 0; i < record->event_count; i++) {
        if (!read_event(json_array_get(rows, i), &events[i])) {
            return false;
        }
    }
    return true;
}

static bool read_decided(const json_t *rows, struct decision *decided)
{
    bool readable = json_array_size(rows) <= DECISION_EVENTS_MAX;
    for (; readable && (size_t)decided->count < json_array_size(rows); decided->count++) {
        readable = read_event(json_array_get(rows, (size_t)decided->count),
                              &decided->events[decided->count]);
    }
    return readable;
}

static bool flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static struct player_status read_player_status(const json_t *row)
{
    struct player_status player_status = {
        .player_id = number(row, "player_id"),
        .version = number(row, "version"),
        .available = number(row, "available"),
        .match_id = number(row, "match_id"),
        .queued = flag(row, "queued"),
        .age = (int)number(row, "age"),
        .excluded_ms = number(row, "excluded_ms"),
        .cooling_ms = number(row, "cooling_ms"),
        .suspended = flag(row, "suspended"),
        .charged_back = flag(row, "charged_back"),
        .blocked = flag(row, "blocked"),
        .same_person = flag(row, "same_person"),
        .signed_out = flag(row, "signed_out"),
        .pair_games = (int)number(row, "pair_games"),
        .staking_paused = flag(row, "staking_paused"),
    };
    (void)snprintf(player_status.region, REGION_SIZE, "%s", word(row, "region"));
    (void)snprintf(player_status.location, REGION_SIZE, "%s", word(row, "location"));
    (void)snprintf(player_status.terms_version, TERMS_VERSION_SIZE, "%s",
                   word(row, "terms_version"));

    for (enum budget_kind kind = 0; kind < BUDGET_COUNT; kind++) {
        const json_t *budget =
            json_object_get(json_object_get(row, "budgets"), budget_kind_name(kind));
        player_status.budgets[kind] =
            (struct budget){budget != NULL, number(budget, "limit"), number(budget, "used")};
    }
    const json_t *ages = json_object_get(row, "strike_ages_ms");
    for (size_t i = 0; i < json_array_size(ages) && i < STRIKES_MAX; i++) {
        player_status.strike_ages_ms[player_status.strikes++] =
            json_integer_value(json_array_get(ages, i));
    }
    return player_status;
}

static bool read_seats(const json_t *seats, struct match_record *record)
{
    struct roster *roster = &record->roster;
    if (json_array_size(seats) > (size_t)terms_seats(&roster->terms)) {
        return false;
    }
    roster->count = (int)json_array_size(seats);
    for (int seat = 0; seat < roster->count; seat++) {
        const json_t *row = json_array_get(seats, (size_t)seat);
        roster->seats[seat].id = number(row, "player_id");
        (void)snprintf(roster->seats[seat].username, USERNAME_SIZE, "%s", word(row, "username"));
    }
    return true;
}

static bool read_terms(const json_t *match, struct terms *terms)
{
    *terms = (struct terms){
        .stake = number(match, "stake"),
        .fee_bps = (int32_t)number(match, "fee_bps"),
        .rules_version = (int32_t)number(match, "rules_version"),
        .timing =
            {
                .turn_ms = (int32_t)number(match, "turn_ms"),
                .reconnect_ms = (int32_t)number(match, "reconnect_ms"),
                .ready_ms = (int32_t)number(match, "ready_ms"),
                .rtt_max_ms = (int32_t)number(match, "rtt_max_ms"),
                .silence_ms = (int32_t)number(match, "silence_ms"),
                .return_ms = (int32_t)number(match, "return_ms"),
                .outage_void_ms = (int32_t)number(match, "outage_void_ms"),
            },
    };
    int64_t pot = 0;
    return mode_parse(word(match, "mode"), &terms->mode) &&
           format_parse(word(match, "format"), &terms->format) &&
           variant_exists(terms->mode, terms->format) &&
           clock_kind_parse(word(match, "clock"), &terms->clock) &&
           amount_multiply(terms->stake, terms_seats(terms), &pot);
}

static bool read_record(const json_t *root, struct match_record *record)
{
    const json_t *match = json_object_get(root, "match");
    struct roster *roster = &record->roster;
    roster->id = number(match, "id");
    roster->version = (int32_t)number(match, "version");
    (void)snprintf(roster->code, sizeof roster->code, "%s", word(match, "code"));
    (void)snprintf(roster->created_at, sizeof roster->created_at, "%s", word(root, "created_at"));

    roster->rematch_of = number(match, "rematch_of");
    roster->rated = flag(match, "rated");
    roster->keeps_order = flag(match, "keeps_order");

    record->epoch = (int32_t)number(match, "epoch");
    record->owner = number(match, "owner");
    record->handed_over = flag(match, "handed_over");
    record->orphaned_ago_ms = number(root, "orphaned_ago_ms");
    record->last_event_ago_ms = number(root, "last_event_ago_ms");

    const json_t *owner = json_object_get(root, "owner");
    if (owner != NULL) {
        record->owner_beats = number(owner, "beats");
        record->socket_url = memory_copy_text(word(owner, "socket_url"));
    }
    return status_parse(word(match, "status"), &roster->status) &&
           origin_parse(word(match, "origin"), &roster->origin) &&
           read_terms(match, &roster->terms) &&
           read_seats(json_object_get(root, "seats"), record) &&
           read_events(json_object_get(root, "events"), record) &&
           read_decided(json_object_get(root, "decided"), &record->decided);
}

struct match_record record_decode(const char *text)
{
    struct match_record record = {.found = text != NULL};
    if (record.found) {
        json_t *root = json_loads(text, 0, NULL);
        record.damaged = !read_record(root, &record);
        json_decref(root);
    }
    return record;
}

struct match_record record_decode_events(const char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    struct match_record record = {.found = true,
                                  .last_event_ago_ms = number(root, "last_event_ago_ms")};
    record.damaged = !read_events(json_object_get(root, "events"), &record);
    json_decref(root);
    return record;
}

void record_decode_statuses(const char *text, struct match_record *record)
{
    json_t *list = text != NULL ? json_loads(text, 0, NULL) : NULL;
    record->has_statuses = list != NULL;
    for (size_t seat = 0; seat < json_array_size(list) && seat < SEATS_MAX; seat++) {
        record->player_statuses[seat] = read_player_status(json_array_get(list, seat));
    }
    json_decref(list);
}

void record_free(struct match_record *record)
{
    free((void *)record->events);
    free((void *)record->socket_url);
    *record = (struct match_record){0};
}

bool player_status_decode(const char *text, struct player_status *player_status)
{
    json_t *root = text != NULL ? json_loads(text, 0, NULL) : NULL;
    *player_status = read_player_status(root);
    json_decref(root);
    return player_status->player_id != 0;
}
