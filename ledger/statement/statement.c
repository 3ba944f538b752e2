#include "ledger/statement/statement.h"

#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/statement/entries.h"

static void hand_out(struct reader *r)
{
    struct statement *s = r->statement;
    s->rows = memory_zeroed(r->count + 1, sizeof *s->rows);
    for (size_t i = 0; i < r->count; i++) {
        struct statement_row row = r->entries[i].row;
        if (row.amount == 0) {
            row.kind = ROW_FEE;
            row.amount = -row.fee;
            row.fee = 0;
        }
        if (r->entries[i].role == ENTRY_MOVEMENT) {
            s->rows[s->row_count] = row;
            s->row_count += row.amount != 0;
            s->skipped_rows += row.amount == 0;
        }
    }
    const struct column_list *references = &r->header.references;
    s->references_known = r->header.references_known;
    s->reference_column_count = references->count;
    s->reference_columns = memory_zeroed(HEADER_LIST_MAX, sizeof *s->reference_columns);
    for (int i = 0; i < references->count; i++) {
        s->reference_columns[i] = (struct statement_column){references->at[i] + 1,
                                                            cell_at(&r->titles, references->at[i])};
    }
}

static void append(char **text, const char *first, const char *second)
{
    char *longer = memory_printf("%s%s%s", *text != NULL ? *text : "", first, second);
    free(*text);
    *text = longer;
}

static char *describe(const struct reader *r)
{
    static const char *const USES[COLUMN_USE_COUNT] = {
        [COLUMN_AMOUNT] = "amount ", [COLUMN_DEBIT] = "debit ",   [COLUMN_CREDIT] = "credit ",
        [COLUMN_NET] = "net ",       [COLUMN_FEE] = "fee ",       [COLUMN_BALANCE] = "balance ",
        [COLUMN_DATE] = "date ",     [COLUMN_STATUS] = "status ", [COLUMN_CONVERTED] = "converted ",
    };
    const struct header *h = &r->header;
    char *text = NULL;
    append(&text, h->layout->name != NULL ? h->layout->name : "No known layout", ": ");
    for (int use = 0; use < COLUMN_USE_COUNT; use++) {
        int count = use == COLUMN_FEE ? h->fees.count : USES[use] != NULL && h->columns[use] >= 0;
        for (int i = 0; i < count; i++) {
            int column = use == COLUMN_FEE ? h->fees.at[i] : h->columns[use];
            char name[STATEMENT_QUOTE_SIZE];
            (void)snprintf(name, sizeof name, "in column %d", column + 1);
            append(&text, i == 0 ? USES[use] : "",
                   h->has_titles ? statement_quote(name, cell_at(&r->titles, column)) : name);
            append(&text, i + 1 < count ? " + " : ", ", "");
        }
    }
    append(&text, r->amounts.minor_units ? "minor units, signs " : "decimal units, signs ",
           r->signs);
    return text;
}

bool statement_read(const char *bytes, size_t size, const char *currency,
                    const struct statement_options *options, struct statement *statement,
                    struct statement_error *error)
{
    *statement = (struct statement){0};
    char *decoded = sheet_decode(bytes, size, options->encoding, error);
    if (decoded == NULL) {
        return false;
    }
    const char *text = text_skip_byte_order_mark(decoded);
    struct reader r = {options, currency, statement, .error = error};
    bool ok =
        (text[strspn(text, " \t\r\n")] != '\0' || statement_fail(error, 0, "the file is empty")) &&
        header_find(&r.header, text, options, error) &&
        sheet_split(&r.sheet, text, r.header.separator, SIZE_MAX, error);
    free(decoded);
    if (ok && r.header.has_titles) {
        sheet_cells(&r.sheet, r.header.row, &r.titles);
    }
    ok = ok && entries_read(&r) && entries_settle(&r);
    if (ok) {
        hand_out(&r);
        statement->reading = describe(&r);
    }
    statement->cells = r.sheet.cells;
    free(r.sheet.rows);
    free(r.entries);
    return ok;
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
