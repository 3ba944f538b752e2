#include "lobby/audit/receipt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/public_id.h"
#include "engine/variant.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/transcript.h"

enum record_column_kind {
    NUMBER,
    WORD,
    NUMBERS,
};

struct record_column {
    const char *name;
    enum record_column_kind kind;
    enum id_kind id_kind; /* 0 unless the number is an id */
};

/* In the order of TRANSCRIPT_SQL and SEAL_TRANSACTION_SQL. */
static const struct record_column MATCH[] = {
    {"id", NUMBER, ID_MATCH},
    {"created_at", WORD, 0},
    {"players", NUMBERS, ID_PLAYER},
    {"stake", NUMBER, 0},
    {"fee_bps", NUMBER, 0},
    {"mode", WORD, 0},
    {"format", WORD, 0},
    {"clock", WORD, 0},
    {"seat_count", NUMBER, 0},
    {"rules_version", NUMBER, 0},
    {"turn_ms", NUMBER, 0},
    {"reconnect_ms", NUMBER, 0},
    {"ready_ms", NUMBER, 0},
    {"rtt_max_ms", NUMBER, 0},
    {"silence_ms", NUMBER, 0},
    {"return_ms", NUMBER, 0},
    {"outage_void_ms", NUMBER, 0},
    {0},
};

static const struct record_column EVENT[] = {
    {"seq", NUMBER, 0},          {"at_us", NUMBER, 0},
    {"kind", WORD, 0},           {"turn", NUMBER, 0},
    {"remaining_ms", NUMBER, 0}, {"seat", NUMBER, 0},
    {"ply", NUMBER, 0},          {"used_ms", NUMBER, 0},
    {"move", WORD, 0},           {"cause", WORD, 0},
    {"symptom_ms", NUMBER, 0},   {"away_s", NUMBERS, 0},
    {"outcome", WORD, 0},        {"reason", WORD, 0},
    {"winners", NUMBERS, 0},     {0},
};

static const struct record_column TRANSACTION[] = {
    {"id", NUMBER, ID_TRANSACTION},
    {"kind", WORD, 0},
    {"key", WORD, 0},
    {"pot_id", NUMBER, ID_MATCH},
    {"posted_at", WORD, 0},
    {"reference", WORD, 0},
    {"memo", WORD, 0},
    {"corrects", NUMBER, ID_TRANSACTION},
    {0},
};

/* A settlement debits only a pot, and credits only players and the fees. */
static const struct record_column TRANSFER[] = {
    {"line", NUMBER, 0},
    {"debit_kind", WORD, 0},
    {"debit_id", NUMBER, ID_MATCH},
    {"credit_kind", WORD, 0},
    {"credit_id", NUMBER, ID_PLAYER},
    {"amount", NUMBER, 0},
    {0},
};

static const struct {
    const struct record_column *first;
    const char *rest_name;
    const struct record_column *rest;
} RECORDS[] = {
    [RECORD_MATCH] = {MATCH, "events", EVENT},
    [RECORD_TRANSACTION] = {TRANSACTION, "transfers", TRANSFER},
};

static json_t *number_json(const struct record_column *column, int64_t number)
{
    return column->id_kind != 0 ? json_string(ID_TEXT(column->id_kind, number))
                                : json_integer(number);
}

/* NULL for a NULL. */
static json_t *read_field(struct row_reader *reader, const struct record_column *column)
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

static json_t *read_row(struct row_reader *reader, const struct record_column *columns)
{
    json_t *object = json_object();
    for (const struct record_column *column = columns; column->name != NULL; column++) {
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

static void write_number(FILE *out, const struct record_column *column, const json_t *value)
{
    const char *id = json_string_value(value);
    if (column->id_kind == 0) {
        (void)fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (id != NULL && id[0] == (char)column->id_kind && id[1] == '_') {
        (void)fputs(id + 2, out);
    }
}

static void write_field(FILE *out, const struct record_column *column, const json_t *value)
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

static void write_row(FILE *out, const struct record_column *columns, const json_t *object)
{
    for (const struct record_column *column = columns; column->name != NULL; column++) {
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

/* The match's entry, and those after it up to the head that vouches for them. */
/* clang-format off */
static const char FIND[] =
    "select " SEAL_COLUMNS_SQL ", g.status = 'ended',"
    "       (select encode(hash, 'hex') from seals where seq = own.seq - 1),"
    "       case when s.seq = own.seq then " TRANSCRIPT_SQL("g.id") " end,"
    "       case when s.seq = own.seq then " SEAL_TRANSACTION_SQL("own.transaction_id") " end,"
    "       case when s.seq = own.seq then to_json(array("
    "           select case when p.id < 0 then display_name(p.id)"
    "                       else (select username from players where id = p.id) end"
    "           from unnest(g.players) with ordinality p (id, seat) order by p.seat)) end"
    " from matches g"
    " left join seals own on own.match_id = g.id"
    " left join lateral ("
    "     select * from seals where seq between own.seq and coalesce(("
    "         select seq from seals where seq between own.seq and own.seq + $3"
    "            and signature is not null order by seq limit 1), own.seq)) s on true"
    " where g.id = $1 and ($2::bigint = 0 or $2 = any (g.players))"
    " order by s.seq";
/* clang-format on */

enum {
    COLUMN_ENDED = SEAL_COLUMNS,
    COLUMN_PREVIOUS_HASH,
    COLUMN_TRANSCRIPT,
    COLUMN_SETTLEMENT,
    COLUMN_USERNAMES,
};

void receipt_find(struct pg_call call, int64_t match_id, int64_t player_id)
{
    PG_SEND(call, FIND, PG_INT(match_id), PG_INT(player_id), PG_INT(SEAL_BATCH_MAX));
}

static bool leads_to_trusted_head(const PGresult *rows, const struct keyring *keys)
{
    const char *previous = pg_text(rows, 0, COLUMN_PREVIOUS_HASH);
    struct seal seal = {.hash = previous != NULL ? previous : SEAL_GENESIS};
    for (int row = 0; row < PQntuples(rows); row++) {
        previous = seal.hash;
        seal = seal_read(rows, row);
        if (strcmp(seal_link(previous, &seal).hex, seal.hash) != 0) {
            return false;
        }
    }
    return seal_verify(&seal, keys) == SIGNATURE_VALID;
}

static json_t *result_json(const struct match *match)
{
    const struct result *result = match_result(match);
    struct settlement settlement = match_settlement(match, result);
    json_t *winners = json_array();
    json_t *payouts = json_array();
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (result->winners & 1U << seat) {
            json_array_append_new(winners,
                                  json_string(ID_TEXT(ID_PLAYER, match->roster.seats[seat].id)));
        }
        json_array_append_new(payouts, json_integer(settlement.payouts[seat]));
    }
    return json_pack("{s:s, s:s, s:o, s:I, s:I, s:o}", "outcome", outcome_name(result->outcome),
                     "reason", reason_name(result->reason), "winners", winners, "pot",
                     (json_int_t)settlement.pot, "fee", (json_int_t)settlement.fee, "payouts",
                     payouts);
}

static json_t *draft(const PGresult *rows, const struct match *match)
{
    struct seal seal = seal_read(rows, 0);
    const char *settlement = pg_text(rows, 0, COLUMN_SETTLEMENT);
    return json_pack(
        "{s:s, s:i, s:s, s:b, s:o, s:o, s:o, s:o?, s:{s:I, s:s, s:s, s:s, s:s?}}", "type",
        RECEIPT_TYPE, "version", DOCUMENT_VERSION, "currency", seal.currency, "sandbox",
        seal.sandbox, "usernames", json_loads(pg_text(rows, 0, COLUMN_USERNAMES), 0, NULL),
        "result", result_json(match), "match",
        receipt_rows_read(RECORD_MATCH, pg_text(rows, 0, COLUMN_TRANSCRIPT)), "transaction",
        settlement != NULL ? receipt_rows_read(RECORD_TRANSACTION, settlement) : NULL, "seal",
        "entry", (json_int_t)seal.seq, "hash", seal.hash, "sealed_at", seal.sealed_at, "match_hash",
        seal.match_hash, "transaction_hash", settlement != NULL ? seal.transaction_hash : NULL);
}

static bool is_as_sealed(const PGresult *rows, const struct keyring *keys)
{
    struct seal seal = seal_read(rows, 0);
    struct hash match = hash_of_text(pg_text(rows, 0, COLUMN_TRANSCRIPT));
    struct hash transaction = hash_of_text(pg_text(rows, 0, COLUMN_SETTLEMENT));
    return strcmp(match.hex, seal.match_hash) == 0 &&
           strcmp(transaction.hex, seal.transaction_hash) == 0 && leads_to_trusted_head(rows, keys);
}

static enum receipt_refusal refusal_of(const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        return RECEIPT_NO_MATCH;
    }
    if (!PQgetisnull(rows, 0, COLUMN_TRANSCRIPT)) {
        return RECEIPT_INVALID;
    }
    return pg_bool(rows, 0, COLUMN_ENDED) ? RECEIPT_NOT_SEALED : RECEIPT_NOT_ENDED;
}

json_t *receipt_issue(const PGresult *rows, const struct keyring *keys,
                      enum receipt_refusal *refusal)
{
    *refusal = refusal_of(rows);
    if (*refusal != RECEIPT_INVALID || !is_as_sealed(rows, keys)) {
        return NULL;
    }
    struct replay replay;
    bool replays = replay_run(&replay, pg_text(rows, 0, COLUMN_TRANSCRIPT),
                              pg_text(rows, 0, COLUMN_SETTLEMENT));
    json_t *receipt =
        replays && match_result(&replay.match) != NULL ? draft(rows, &replay.match) : NULL;
    match_free(&replay.match);
    if (receipt != NULL) {
        document_sign(receipt, keys);
    }
    return receipt;
}

/* NULL if there is none. */
static const char *disagreement(const json_t *receipt, const struct match *match,
                                const char *transcript, const char *settlement)
{
    const json_t *seal = json_object_get(receipt, "seal");
    if (strcmp(hash_of_text(transcript).hex, document_text(seal, "match_hash")) != 0 ||
        strcmp(hash_of_text(settlement).hex, document_text(seal, "transaction_hash")) != 0) {
        return "it differs from what its seal was made for";
    }
    if (match_result(match) == NULL) {
        return "the match has not ended";
    }
    json_t *result = result_json(match);
    bool same = json_equal(result, json_object_get(receipt, "result"));
    json_decref(result);
    return same ? NULL : "its result is not the one that its events give";
}

bool receipt_replay(const json_t *receipt, struct replay *replay)
{
    const json_t *transaction = json_object_get(receipt, "transaction");
    char *transcript = receipt_rows_write(RECORD_MATCH, json_object_get(receipt, "match"));
    char *settlement =
        json_is_object(transaction) ? receipt_rows_write(RECORD_TRANSACTION, transaction) : NULL;

    bool valid = replay_run(replay, transcript, settlement);
    const char *error =
        valid ? disagreement(receipt, &replay->match, transcript, settlement) : NULL;
    if (error != NULL) {
        (void)snprintf(replay->error, sizeof replay->error, "%s", error);
    }
    free(transcript);
    free(settlement);
    return valid && error == NULL;
}
