#include "ledger/reconcile/statement/layout.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/reconcile/statement/amount_parse.h"

static const char SEPARATORS[] = ",;\t|";

/* Titles as text_keyword gives them. Of two in one header, the earlier here is taken. */
static const struct {
    const char *name;
    const char *titles;
} FIELDS[] = {
    [FIELD_REFERENCE] = {"reference",
                         "reference ref providerreference pspreference paymentreference "
                         "transactionreference referenceid referencenumber referenceno refno "
                         "referenz referencia riferimento referentie transactionid paymentid "
                         "txnid txid transaktionsid id"},
    [FIELD_AMOUNT] = {"amount", "amount amountminor amountcents amountincents transactionamount "
                                "gross grossamount betrag montant importe importo bedrag valor "
                                "brutto amt value"},
    [FIELD_DEBIT] = {"debit", "debit debits debitamount grossdebit moneyout paidout out "
                              "withdrawals soll debito"},
    [FIELD_CREDIT] = {"credit", "credit credits creditamount grosscredit moneyin paidin in "
                                "deposits haben credito"},
    [FIELD_TYPE] = {"type", "direction debitcredit creditdebit drcr crdr dc sollhaben type "
                            "transactiontype kind typ tipo art"},
    [FIELD_CURRENCY] = {"currency", "currency currencycode grosscurrency ccy cur curr wahrung "
                                    "waehrung devise moneda moeda divisa"},
    [FIELD_DATE] = {"date", "date transactiondate bookingdate postingdate posted postedat "
                            "created createdat createdutc creationdate datetime dateutc timestamp "
                            "datum buchungstag buchungsdatum fecha data valuedate settlementdate "
                            "day time"},
};

/* One row, tried as the header. */
struct attempt {
    struct layout layout;
    int found;                  /* how many fields have a column */
    int rivals[FIELD_COUNT];    /* a second column with as good a title */
    enum statement_field lacks; /* FIELD_COUNT if nothing */
};

const char *field_name(enum statement_field field)
{
    return FIELDS[field].name;
}

/* From 1, or 0 if `mapped` is not a column's number. */
static int column_number(const char *mapped)
{
    size_t digits = mapped != NULL ? strspn(mapped, "0123456789") : 0;
    return digits > 0 && digits <= 4 && mapped[digits] == '\0' ? (int)strtol(mapped, NULL, 10) : 0;
}

static bool is_wanted(const char *mapped)
{
    return mapped != NULL && strcmp(mapped, "none") != 0;
}

/* Splits "Amount (EUR)", "Amount €" or "amount_eur" into a keyword and a unit. */
static void split_title(const char *title, char stem[TEXT_FOLDED_SIZE], char unit[TEXT_FOLDED_SIZE])
{
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, title);
    size_t length = strlen(folded);
    size_t cut = strcspn(folded, "([");
    if (cut == length) {
        while (cut > 0 && folded[cut] != ' ' && folded[cut] != '_') {
            cut--;
        }
        cut = cut > 0 && is_common_currency(folded + cut + 1) ? cut : length;
    }
    char *rest = folded + cut + (cut < length);
    rest[strcspn(rest, ")]")] = '\0';
    rest = text_trim(rest);
    stpcpy(unit, strncmp(rest, "in ", 3) == 0 ? rest + 3 : rest);
    folded[cut] = '\0';
    text_keyword(stem, folded);
}

/* A cell of a header, in the three spellings that are compared. */
struct title {
    const char *text;
    char keyword[TEXT_FOLDED_SIZE];
    char stem[TEXT_FOLDED_SIZE];
};

/* Lower is better; INT_MAX is no match. */
static int rank_title(const struct title *title, enum statement_field field, const char *mapped)
{
    if (mapped != NULL) {
        char keyword[TEXT_FOLDED_SIZE];
        text_keyword(keyword, mapped);
        bool alike = *keyword != '\0' && strcmp(title->keyword, keyword) == 0;
        return strcmp(title->text, mapped) == 0 ? 0 : alike ? 1 : INT_MAX;
    }
    int rank = text_rank(FIELDS[field].titles, title->keyword);
    if (rank >= 0) {
        return 2 * rank;
    }
    bool has_unit = strcmp(title->stem, title->keyword) != 0;
    rank = has_unit ? text_rank(FIELDS[field].titles, title->stem) : -1;
    return rank >= 0 ? 2 * rank + 1 : INT_MAX;
}

static void find_columns(struct attempt *attempt, const struct record *record,
                         const char *const mapped[FIELD_COUNT])
{
    int *columns = attempt->layout.columns;
    int best[FIELD_COUNT];
    for (enum statement_field field = 0; field < FIELD_COUNT; field++) {
        int number = column_number(mapped[field]);
        columns[field] = number > 0 && number <= record->count ? number - 1 : COLUMN_ABSENT;
        attempt->rivals[field] = COLUMN_ABSENT;
        bool by_title = mapped[field] == NULL || (number == 0 && is_wanted(mapped[field]));
        best[field] = by_title ? INT_MAX : INT_MIN;
    }
    for (int i = 0; i < record->width; i++) {
        struct title title = {.text = record->cells[i]};
        text_keyword(title.keyword, title.text);
        split_title(title.text, title.stem, (char[TEXT_FOLDED_SIZE]){0});
        for (enum statement_field field = 0; field < FIELD_COUNT && *title.text != '\0'; field++) {
            int rank = rank_title(&title, field, mapped[field]);
            if (rank < best[field]) {
                best[field] = rank;
                columns[field] = i;
                attempt->rivals[field] = COLUMN_ABSENT;
            } else if (rank == best[field] && rank < INT_MAX) {
                attempt->rivals[field] = i;
            }
        }
    }
}

/* A mapped column serves no other field, and amounts come from one place only. */
static void drop_surplus(int columns[FIELD_COUNT], const char *const mapped[FIELD_COUNT])
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        for (int other = 0; other < FIELD_COUNT; other++) {
            if (mapped[field] == NULL && mapped[other] != NULL &&
                columns[field] == columns[other]) {
                columns[field] = COLUMN_ABSENT;
            }
        }
    }
    bool has_both = columns[FIELD_DEBIT] >= 0 && columns[FIELD_CREDIT] >= 0;
    if (is_wanted(mapped[FIELD_DEBIT]) || is_wanted(mapped[FIELD_CREDIT]) ||
        (has_both && !is_wanted(mapped[FIELD_AMOUNT]))) {
        columns[FIELD_AMOUNT] = columns[FIELD_TYPE] = COLUMN_ABSENT;
    } else {
        columns[FIELD_DEBIT] = columns[FIELD_CREDIT] = COLUMN_ABSENT;
    }
}

static bool is_number(const char *cell)
{
    char folded[TEXT_FOLDED_SIZE];
    struct amount_cell parsed;
    return text_fold(folded, cell) && (amount_cell_parse(folded, MARK_POINT, &parsed) ||
                                       amount_cell_parse(folded, MARK_COMMA, &parsed));
}

static void try_header(struct attempt *attempt, const struct record *record, char separator,
                       const char *const mapped[FIELD_COUNT])
{
    *attempt = (struct attempt){
        .layout = {separator, record->line, .has_header = true, .width = record->count},
        .lacks = FIELD_COUNT,
    };
    struct layout *layout = &attempt->layout;
    find_columns(attempt, record, mapped);
    drop_surplus(layout->columns, mapped);
    bool has_amount = false;
    for (enum statement_field field = 0; field < FIELD_COUNT; field++) {
        const char *title = record_cell(record, layout->columns[field]);
        text_fold(layout->titles[field], title);
        attempt->found += layout->columns[field] >= 0;
        if (is_wanted(mapped[field]) && layout->columns[field] < 0) {
            attempt->lacks = field;
        }
        if (field >= FIELD_AMOUNT && field <= FIELD_CREDIT && *title != '\0') {
            char stem[TEXT_FOLDED_SIZE];
            has_amount = true;
            layout->has_header &= !is_number(title);
            split_title(title, stem, layout->unit);
        }
    }
    if (attempt->lacks == FIELD_COUNT && layout->titles[FIELD_REFERENCE][0] == '\0') {
        attempt->lacks = FIELD_REFERENCE;
    } else if (attempt->lacks == FIELD_COUNT && !has_amount) {
        attempt->lacks = FIELD_AMOUNT;
    }
    if (!layout->has_header) {
        memset(layout->titles, 0, sizeof layout->titles);
        layout->unit[0] = '\0';
    }
}

/* A whole header beats a part of one, then more fields win, then the wider row. */
static bool is_better(const struct attempt *a, const struct attempt *b)
{
    if ((a->lacks == FIELD_COUNT) != (b->lacks == FIELD_COUNT)) {
        return a->lacks == FIELD_COUNT;
    }
    return a->found != b->found ? a->found > b->found : a->layout.width > b->layout.width;
}

/* The separator that a first line such as "sep=;" declares, or 0. */
static char declared_separator(struct source *source)
{
    source_rewind(source);
    int32_t point = source_next(source);
    point = point == '"' ? source_next(source) : point;
    for (const char *expected = "sep="; *expected != '\0'; expected++) {
        if ((point | 0x20) != *expected) {
            return '\0';
        }
        point = source_next(source);
    }
    return (char)(point > 0 && point < 0x7F && point != '"' && point != '\n' ? point : 0);
}

static bool explain(const struct attempt *best, const char *const mapped[FIELD_COUNT],
                    struct fault *fault)
{
    const struct layout *layout = &best->layout;
    if (best->lacks != FIELD_COUNT && is_wanted(mapped[best->lacks])) {
        return fault_set(fault, best->found > 0 ? layout->line : 0,
                         "there is no column %s, which --%s-column asks for",
                         FAULT_QUOTE(mapped[best->lacks]), field_name(best->lacks));
    }
    if (best->found == 0) {
        return fault_set(fault, 0,
                         "none of the first %d rows is a header with a reference and an amount; "
                         "give their titles or numbers with --reference-column and --amount-column",
                         LAYOUT_PREAMBLE_ROWS_MAX);
    }
    if (best->lacks != FIELD_COUNT) {
        return fault_set(fault, layout->line,
                         "the header has no column for the %s; give its title or number with "
                         "--%s-column",
                         field_name(best->lacks), field_name(best->lacks));
    }
    for (enum statement_field field = 0; field < FIELD_COUNT; field++) {
        if (layout->columns[field] >= 0 && best->rivals[field] >= 0) {
            return fault_set(fault, layout->line,
                             "column %d, %s, and column %d could both be the %s; give the number "
                             "with --%s-column",
                             layout->columns[field] + 1, FAULT_QUOTE(layout->titles[field]),
                             best->rivals[field] + 1, field_name(field), field_name(field));
        }
    }
    return true;
}

bool layout_find(struct layout *layout, struct source *source, struct record *record,
                 const char *const mapped[FIELD_COUNT], struct fault *fault)
{
    const char declared[] = {declared_separator(source), '\0'};
    struct attempt best = {.lacks = FIELD_REFERENCE};
    /* A declaration is tried first, but outlives its truth when the file is saved again. */
    for (int i = declared[0] != '\0' ? -1 : 0; i < (int)strlen(SEPARATORS); i++) {
        const char *separator = i < 0 ? declared : SEPARATORS + i;
        source_rewind(source);
        struct attempt attempt = {.lacks = FIELD_REFERENCE};
        for (int row = 0; row < LAYOUT_PREAMBLE_ROWS_MAX && attempt.lacks != FIELD_COUNT &&
                          record_read(record, source, *separator, fault) == RECORD_READ;
             row++) {
            try_header(&attempt, record, *separator, mapped);
            if (is_better(&attempt, &best)) {
                best = attempt;
            }
        }
        if (i < 0 && best.lacks == FIELD_COUNT) {
            break;
        }
    }
    *layout = best.layout;
    return explain(&best, mapped, fault);
}
