#include "ledger/reconcile/reconcile_books.h"

#include <inttypes.h>
#include <stdio.h>

#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"
#include "ledger/reconcile/references.h"

/* Written by barricade_embed. */
extern const char *const reconcile_entries_texts[];

/* Without nested loops the entries' query stays linear even on stale statistics. */
static const char BEGIN[] = "begin isolation level repeatable read read only;"
                            "set local enable_nestloop = off;"
                            "set local cursor_tuple_fraction = 1;"
                            "set local jit = off";

static int32_t day_at(const PGresult *rows, int row, int column)
{
    return PQgetisnull(rows, row, column) ? DAY_NONE : (int32_t)pg_int(rows, row, column);
}

bool reconcile_books_begin(PGconn *connection, struct reconciliation *r, struct pg_error *error)
{
    if (!schema_check(connection, error) || !pg_session_run(connection, BEGIN, error)) {
        return false;
    }
    PGresult *rows = pg_session_query(connection,
                                      "select currency, utc_day(now()) - date '1970-01-01', "
                                      "(select max(through) - date '1970-01-01' from periods) "
                                      "from installation",
                                      NULL, 0, error);
    bool found = rows != NULL && PQntuples(rows) == 1;
    if (found) {
        (void)snprintf(r->currency, sizeof r->currency, "%s", pg_text(rows, 0, 0));
        r->today = day_at(rows, 0, 1);
        r->closed_through = day_at(rows, 0, 2);
    } else if (rows != NULL) {
        pg_error_set(error, "this database has no books yet: no server has started on it");
    }
    PQclear(rows);
    return found;
}

/* A parameter that is an array of numbers. */
struct number_list {
    FILE *out;
    char *text;
    size_t bytes;
    size_t count;
};

static void list_open(struct number_list *list)
{
    *list = (struct number_list){0};
    list->out = open_memstream(&list->text, &list->bytes);
    if (list->out == NULL) {
        abort();
    }
    (void)fputc('{', list->out);
}

static void list_add(struct number_list *list, int64_t number)
{
    (void)fprintf(list->out, "%s%" PRId64, list->count++ > 0 ? "," : "", number);
}

/* The caller frees it. */
static char *list_close(struct number_list *list)
{
    (void)fputc('}', list->out);
    if (fclose(list->out) != 0) {
        abort();
    }
    return list->text;
}

/* PostgreSQL does it, as the C library can apply only a zone that the whole process is set to. */
bool reconcile_books_apply_zone(PGconn *connection, const char *zone, struct reconciliation *r,
                                bool *known, struct pg_error *error)
{
    int zones = pg_session_count(
        connection, "select from pg_timezone_names where lower(name) = lower($1)", &zone, 1, error);
    *known = zones > 0;
    if (!*known) {
        return zones == 0;
    }
    struct number_list times;
    list_open(&times);
    for (size_t i = 0; i < r->line_count; i++) {
        if (r->lines[i].row->time == TIME_LOCAL) {
            list_add(&times, r->lines[i].row->seconds);
        }
    }
    const char *params[] = {list_close(&times)};
    /* As a setting: `at time zone` would take CET for the abbreviation, which has no summer time.
     */
    PGresult *rows =
        pg_session_count(connection, "select set_config('TimeZone', $1, true)", &zone, 1, error) < 0
            ? NULL
            : pg_session_query(connection,
                               "select utc_day((to_timestamp(s) at time zone 'UTC')::timestamptz) "
                               "- date '1970-01-01' "
                               "from unnest($1::bigint[]) with ordinality times (s, n) order by n",
                               params, 1, error);
    free(times.text);
    if (rows == NULL) {
        return false;
    }
    int row = 0;
    for (size_t i = 0; i < r->line_count; i++) {
        if (r->lines[i].row->time == TIME_LOCAL) {
            r->lines[i].day = day_at(rows, row++, 0);
        }
    }
    PQclear(rows);
    return pg_session_run(connection, "set local TimeZone = 'UTC'", error);
}

static char *text_at(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column); /* "" for NULL */
}

static bool bears_on_period(const struct reconciliation *r, const struct book_entry *entry)
{
    return entry->source != ENTRY_EVENT || entry->was_missing || entry_is_bare_payout(entry) ||
           entry_is_expected(r, entry) || entry_is_timing(r, entry) ||
           references_seem_shortened(r, entry);
}

static void add_entry(struct reconciliation *r, const PGresult *rows, int row)
{
    struct book_entry entry = {
        .reference = text_at(rows, row, 0),
        .alias = text_at(rows, row, 1),
        .kind = text_at(rows, row, 2),
        .amount = pg_int(rows, row, 3),
        .id = pg_int(rows, row, 4),
        .corrects = pg_int(rows, row, 5),
        .day = day_at(rows, row, 6),
        .provider_day = day_at(rows, row, 7),
        .source = (enum entry_source)pg_int(rows, row, 8),
        .is_fee = pg_bool(rows, row, 9),
        .was_missing = pg_bool(rows, row, 10),
        .is_frozen = pg_bool(rows, row, 11),
        .requested_day = day_at(rows, row, 12),
    };
    /* This statement takes the place of an earlier one for the same days. What a period before them
     * carried forward still stands. */
    if (period_side(r, entry.provider_day) == 0 && entry.day >= r->from && !entry.is_frozen) {
        entry.provider_day = DAY_NONE;
    }
    if (references_link(r, &entry) || bears_on_period(r, &entry)) {
        char *texts =
            memory_printf("%s%c%s%c%s", entry.reference, '\0', entry.alias, '\0', entry.kind);
        entry.reference = texts;
        entry.alias = texts + strlen(texts) + 1;
        entry.kind = entry.alias + strlen(entry.alias) + 1;
        utarray_push_back(&r->entries, &entry);
    } else if (entry.day < r->from) {
        r->earlier_cash += entry.amount;
    }
}

/* Whole months are exempt: they must get their own fees, however other runs divided them. */
static const char SPLITS_FEES[] =
    "select from reconciliations, (select date '1970-01-01' + $1::integer as since, "
    "date '1970-01-01' + $2::integer + 1 as until) period "
    "where first_day < until and least(last_day, utc_day(ran_at)) >= since "
    "and (first_day < since or least(last_day, utc_day(ran_at)) >= until) "
    "and (extract(day from since) > 1 or extract(day from until) > 1) "
    "and (differences = 0 or last_day in (select posting_day(posted_at, dated_on) "
    "from transfers join transactions on id = transaction_id "
    "where debit_kind = 'provider_fees')) limit 1";

bool reconcile_books_load(PGconn *connection, struct reconciliation *r, struct pg_error *error)
{
    const char *period[] = {PG_INT(r->from), PG_INT(r->to)};
    int split = pg_session_count(connection, SPLITS_FEES, period, 2, error);
    r->splits_fees = split > 0;
    char *sql =
        memory_printf("declare entries no scroll cursor for\n%s", reconcile_entries_texts[0]);
    bool ok = split >= 0 && pg_session_run(connection, sql, error);
    free(sql);
    int64_t turnover = 0;
    for (int count = 1; ok && count > 0;) {
        PGresult *rows = pg_session_query(connection, "fetch 5000 from entries", NULL, 0, error);
        ok = rows != NULL;
        count = PQntuples(rows);
        for (int row = 0; ok && row < count; row++) {
            /* As the reader bounds the statement, so that no sum or difference overflows. */
            turnover += llabs(pg_int(rows, row, 3));
            ok = turnover < INT64_MAX / 8;
            if (ok) {
                add_entry(r, rows, row);
            } else {
                pg_error_set(error, "the books' amounts are too large to add up");
            }
        }
        PQclear(rows);
    }
    return ok && pg_session_run(connection, "commit", error);
}

static const char MAY_WRITE[] =
    "select where not current_setting('default_transaction_read_only')::boolean "
    "and not pg_is_in_recovery() and has_table_privilege('reconciliations', 'insert')";

static const char RECORD[] =
    "select record_reconciliation(nullif($1::bigint, 0), $2, date '1970-01-01' + $3::integer, "
    "date '1970-01-01' + $4::integer, decode($5, 'hex'), $6, $7, $8, $9)";

bool reconcile_books_record(PGconn *connection, const struct reconciliation *r,
                            const struct reconcile_record *record, bool *recorded,
                            struct pg_error *error)
{
    int writable = pg_session_count(connection, MAY_WRITE, NULL, 0, error);
    *recorded = writable > 0;
    if (!*recorded) {
        return writable == 0;
    }
    struct number_list ids;
    struct number_list days;
    list_open(&ids);
    list_open(&days);
    for (size_t i = 0; i < entry_count(r); i++) {
        const struct book_entry *entry = entry_at(r, i);
        if (entry->cleared) {
            list_add(&ids, entry->id);
            list_add(&days, entry->provider_day);
        }
    }
    const char *params[] = {
        PG_INT(record->member_id),
        record->shell_user,
        PG_INT(r->from),
        PG_INT(r->to),
        record->file_sha256,
        PG_INT(record->differences),
        record->closing_balance != NULL ? PG_INT(*record->closing_balance) : NULL,
        list_close(&ids),
        list_close(&days),
    };
    bool ok =
        pg_session_count(connection, RECORD, params, sizeof params / sizeof *params, error) >= 0;
    free(ids.text);
    free(days.text);
    return ok;
}
