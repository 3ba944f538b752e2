#include "lobby/audit/receipt_rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/variant.h"
#include "lobby/audit/row.h"

enum column_kind {
    NUMBER,
    WORD,
    NUMBERS,
};

struct column {
    const char *name;
    enum column_kind kind;
    const char *prefix; /* which makes a number an id */
};

/* In the order of TRANSCRIPT_SQL and SEAL_TRANSACTION_SQL. */
static const struct column MATCH[] = {
    {"id", NUMBER, "m_"},
    {"created_at", WORD, NULL},
    {"players", NUMBERS, "p_"},
    {"stake", NUMBER, NULL},
    {"fee_bps", NUMBER, NULL},
    {"mode", WORD, NULL},
    {"format", WORD, NULL},
    {"clock", WORD, NULL},
    {"seat_count", NUMBER, NULL},
    {"rules_version", NUMBER, NULL},
    {"turn_ms", NUMBER, NULL},
    {"reconnect_ms", NUMBER, NULL},
    {"ready_ms", NUMBER, NULL},
    {"rtt_max_ms", NUMBER, NULL},
    {"silence_ms", NUMBER, NULL},
    {"return_ms", NUMBER, NULL},
    {"outage_void_ms", NUMBER, NULL},
    {0},
};

static const struct column EVENT[] = {
    {"seq", NUMBER, NULL},          {"at_us", NUMBER, NULL},
    {"kind", WORD, NULL},           {"turn", NUMBER, NULL},
    {"remaining_ms", NUMBER, NULL}, {"seat", NUMBER, NULL},
    {"ply", NUMBER, NULL},          {"used_ms", NUMBER, NULL},
    {"move", WORD, NULL},           {"cause", WORD, NULL},
    {"symptom_ms", NUMBER, NULL},   {"away_s", NUMBERS, NULL},
    {"outcome", WORD, NULL},        {"reason", WORD, NULL},
    {"winners", NUMBERS, NULL},     {0},
};

static const struct column TRANSACTION[] = {
    {"id", NUMBER, "t_"},     {"kind", WORD, NULL},       {"key", WORD, NULL},
    {"pot_id", NUMBER, "m_"}, {"posted_at", WORD, NULL},  {"reference", WORD, NULL},
    {"memo", WORD, NULL},     {"corrects", NUMBER, "t_"}, {0},
};

/* A settlement debits only a pot, and credits only players and the fees. */
static const struct column TRANSFER[] = {
    {"line", NUMBER, NULL},
    {"debit_kind", WORD, NULL},
    {"debit_id", NUMBER, "m_"},
    {"credit_kind", WORD, NULL},
    {"credit_id", NUMBER, "p_"},
    {"amount", NUMBER, NULL},
    {0},
};

static const struct {
    const struct column *first;
    const char *rest_name;
    const struct column *rest;
} RECORDS[] = {
    [RECORD_MATCH] = {MATCH, "events", EVENT},
    [RECORD_TRANSACTION] = {TRANSACTION, "transfers", TRANSFER},
};

static json_t *number_json(const struct column *column, int64_t number)
{
    return column->prefix != NULL ? json_sprintf("%s%" PRId64, column->prefix, number)
                                  : json_integer(number);
}

/* NULL for a NULL. */
static json_t *read_field(struct row_reader *reader, const struct column *column)
{
    if (column->kind == NUMBER) {
        int64_t number = row_number(reader, INT64_MIN, INT64_MAX);
        return number != INT64_MIN ? number_json(column, number) : NULL;
    }
    if (column->kind == WORD) {
        char word[ROW_WORD_SIZE];
        row_word(reader, word);
        return word[0] != '\0' ? json_string(word) : NULL;
    }
    const char *before = reader->next;
    int64_t numbers[SEATS_MAX];
    int count = row_numbers(reader, numbers, SEATS_MAX);
    json_t *list = reader->next > before + strlen(",") ? json_array() : NULL;
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, number_json(column, numbers[i]));
    }
    return list;
}

static json_t *read_row(struct row_reader *reader, const struct column *columns)
{
    json_t *object = json_object();
    for (const struct column *column = columns; column->name != NULL; column++) {
        json_t *value = read_field(reader, column);
        if (value != NULL) {
            json_object_set_new(object, column->name, value);
        }
    }
    row_end(reader);
    return object;
}

json_t *receipt_rows_read(enum record_kind kind, const char *record)
{
    struct row_reader reader = {record, false};
    json_t *object = read_row(&reader, RECORDS[kind].first);
    json_t *rest = json_array();
    while (row_begins(&reader)) {
        json_array_append_new(rest, read_row(&reader, RECORDS[kind].rest));
    }
    json_object_set_new(object, RECORDS[kind].rest_name, rest);
    return object;
}

static void write_number(FILE *out, const struct column *column, const json_t *value)
{
    const char *id = json_string_value(value);
    if (column->prefix == NULL) {
        (void)fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (id != NULL && strncmp(id, column->prefix, strlen(column->prefix)) == 0) {
        (void)fputs(id + strlen(column->prefix), out);
    }
}

static void write_field(FILE *out, const struct column *column, const json_t *value)
{
    if (column->kind == NUMBER) {
        write_number(out, column, value);
    } else if (column->kind == WORD) {
        const char *word = json_is_string(value) ? json_string_value(value) : "";
        (void)fprintf(out, strpbrk(word, "(), ") != NULL ? "\"%s\"" : "%s", word);
    } else {
        size_t count = json_array_size(value);
        (void)fputs(count > 1 ? "\"{" : "{", out);
        for (size_t i = 0; i < count; i++) {
            (void)fputs(i > 0 ? "," : "", out);
            write_number(out, column, json_array_get(value, i));
        }
        (void)fputs(count > 1 ? "}\"" : "}", out);
    }
}

static void write_row(FILE *out, const struct column *columns, const json_t *object)
{
    for (const struct column *column = columns; column->name != NULL; column++) {
        (void)fputc(column == columns ? '(' : ',', out);
        const json_t *value = json_object_get(object, column->name);
        if (value != NULL) {
            write_field(out, column, value);
        }
    }
    (void)fputc(')', out);
}

char *receipt_rows_write(enum record_kind kind, const json_t *object)
{
    char *record = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&record, &length);
    if (out == NULL) {
        abort();
    }
    write_row(out, RECORDS[kind].first, object);
    const json_t *rest = json_object_get(object, RECORDS[kind].rest_name);
    for (size_t i = 0; i < json_array_size(rest); i++) {
        (void)fputc('\n', out);
        write_row(out, RECORDS[kind].rest, json_array_get(rest, i));
    }
    if (fclose(out) != 0) {
        abort();
    }
    return record;
}
