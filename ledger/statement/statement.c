#include "engine/base/text.h"
#include "ledger/statement/reader.h"

static void hand_out(struct reader *r)
{
    struct statement *s = r->statement;
    s->rows = memory_zeroed(r->count + 1, sizeof *s->rows);
    for (const struct entry *e = r->entries; e < r->entries + r->count; e++) {
        struct statement_row *row = memcpy(&s->rows[s->row_count], &e->row, sizeof *row);
        if (row->amount == 0) {
            row->kind = ROW_FEE;
            row->amount = -row->fee;
            row->fee = 0;
        }
        s->row_count += !e->states && row->amount != 0;
        s->skipped_rows += !e->states && row->amount == 0;
    }
    s->references_known = r->header.references_known;
    s->reference_column_count = r->header.references.count;
    s->reference_columns = memory_zeroed(COLUMN_LIST_MAX, sizeof *s->reference_columns);
    for (int i = 0; i < s->reference_column_count; i++) {
        int column = r->header.references.at[i];
        s->reference_columns[i] =
            (struct statement_column){column + 1, cell_at(&r->titles, column)};
    }
}

static char *describe(const struct reader *r)
{
    const struct header *h = &r->header;
    char *text = memory_printf("%.*s:", (int)strcspn(h->layout->name, "]"), h->layout->name);
    for (int use = AMOUNT; use <= STATUS; use++) {
        for (int i = 0; i < (use == FEE ? h->fees.count : h->columns[use] >= 0); i++) {
            int column = use == FEE ? h->fees.at[i] : h->columns[use];
            char name[STATEMENT_QUOTE_SIZE];
            (void)snprintf(name, sizeof name, "in column %d", column + 1);
            char *start = text;
            text = memory_printf("%s %.*s %s,", start, (int)strcspn(COLUMN_OPTIONS[use], "-"),
                                 COLUMN_OPTIONS[use],
                                 h->has_titles ? QUOTE(cell_at(&r->titles, column)) : name);
            free(start);
        }
    }
    char *whole = memory_printf("%s %s units, signs %s", text, r->minor_units ? "minor" : "decimal",
                                r->signs);
    free(text);
    return whole;
}

bool statement_read(const char *bytes, size_t size, const char *currency,
                    const struct statement_options *options, struct statement *statement,
                    struct statement_error *error)
{
    *statement = (struct statement){0};
    struct reader r = {options, currency, statement, .error = error};
    error->text[0] = '\0';
    words_read_layouts(&r);
    char *decoded = sheet_decode(&r, bytes, size);
    const char *text = text_skip_byte_order_mark(decoded);
    if (text[strspn(text, " \t\r\n")] == '\0') {
        FAIL(&r, "the file is empty");
    } else if (OK(&r)) {
        header_find(&r, text);
    }
    if (OK(&r)) {
        sheet_split(&r, text, r.header.separator, SIZE_MAX);
    }
    free(decoded);
    if (OK(&r)) {
        sheet_select(&r, r.header.row);
        r.titles = r.header.has_titles ? r.cells : r.titles;
        rows_read(&r);
    }
    if (OK(&r) && sums_settle(&r)) {
        hand_out(&r);
        statement->reading = describe(&r);
    }
    statement->cells = r.sheet.cells;
    free(r.sheet.rows);
    free(r.entries);
    return OK(&r);
}

void statement_free(struct statement *statement)
{
    free(statement->rows);
    free(statement->reference_columns);
    free((char *)statement->reading);
    free(statement->cells);
    free(statement->reference_cells);
    *statement = (struct statement){0};
}

bool statement_amount_parse(const char *text, const char *currency,
                            const struct statement_options *options, int64_t *amount,
                            struct statement_error *error)
{
    /* The options describe the file. A person may type otherwise, so they only break a tie. */
    struct reader r = {&(struct statement_options){0}, .error = error,
                       .marks_seen = options->mark ? 1U << options->mark : 0};
    error->text[0] = '\0';
    words_read_layouts(&r);
    *amount = amounts_read(&r, text, currency);
    return OK(&r);
}
