#include "ledger/statement/header.h"

#include <limits.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "ledger/statement/amount_text.h"

/* One row, tried as the header. */
struct attempt {
    struct header header;
    struct cells cells;
    struct {
        char whole[WORDS_SIZE], stem[WORDS_SIZE]; /* keywords, with and without the unit */
    } titles[SHEET_COLUMNS_MAX];
    int score;
    bool usable;
    struct statement_error error;
};

/* Cuts the unit off `folded`, and returns it. */
static char *cut_unit(char *folded)
{
    char *cut = folded + strcspn(folded, "([");
    if (*cut == '\0') {
        while (cut > folded && *cut != ' ' && *cut != '_') {
            cut--;
        }
        if (cut == folded || !(words_rank("utc gmt cents minor", cut + 1) ||
                               amount_text_currency(cut + 1, "", (char[4]){0}))) {
            return strchr(folded, '\0');
        }
        if (cut - folded > 3 && cut[-3] == *cut && strncmp(cut - 2, "in", 2) == 0) {
            cut[-3] = '\0';
        }
    }
    *cut++ = '\0';
    cut[strcspn(cut, ")]")] = '\0';
    return cut + (strncmp(cut, "in ", 3) == 0 ? 3 : 0);
}

const char *header_unit(char unit[WORDS_SIZE], const char *title)
{
    return cut_unit(words_fold(unit, title));
}

/* Lower is likelier, and INT_MAX is no match. */
static int rank_column(const struct attempt *a, int column, const char *titles)
{
    int whole = words_rank(titles, a->titles[column].whole);
    int stem = words_rank(titles, a->titles[column].stem);
    return whole > 0 && (stem == 0 || whole <= stem) ? 2 * whole
           : stem > 0                                ? 2 * stem + 1
                                                     : INT_MAX;
}

static bool is_used(const struct header *header, int column)
{
    bool used = false;
    for (int use = COLUMN_AMOUNT; use < COLUMN_USE_COUNT; use++) {
        used |= header->columns[use] == column && use != COLUMN_DESCRIPTION;
    }
    for (int i = 0; i < header->fees.count; i++) {
        used |= header->fees.at[i] == column;
    }
    return used;
}

/* The columns without a use yet that have one of `titles`, likeliest first, and with `all` the
 * others after them. */
static struct column_list list_columns(const struct attempt *a, const char *titles, bool all)
{
    struct column_list list = {0};
    int ranks[HEADER_LIST_MAX + 1];
    int columns[HEADER_LIST_MAX + 1];
    for (int column = 0; column < a->cells.width; column++) {
        int rank = rank_column(a, column, titles);
        if ((rank < INT_MAX || (all && *a->cells.at[column] != '\0')) &&
            !is_used(&a->header, column)) {
            int at = list.count;
            for (; at > 0 && ranks[at - 1] > rank; at--) {
                ranks[at] = ranks[at - 1];
                columns[at] = columns[at - 1];
            }
            ranks[at] = rank;
            columns[at] = column;
            list.count += list.count < HEADER_LIST_MAX;
        }
    }
    memcpy(list.at, columns, (size_t)list.count * sizeof *columns);
    return list;
}

static const struct layout *find_layout(const struct attempt *a)
{
    for (const struct layout *layout = LAYOUTS; layout->name != NULL; layout++) {
        char signature[WORDS_SIZE];
        char *rest = words_fold(signature, layout->signature);
        const char *title = NULL;
        for (bool found = true; found && (title = strsep(&rest, " ")) != NULL;) {
            found = false;
            for (int column = 0; column < a->cells.width; column++) {
                found |= rank_column(a, column, title) < INT_MAX;
            }
        }
        if (title == NULL) {
            return layout;
        }
    }
    return &ANY_LAYOUT;
}

static const char *titles_for(const struct header *header, enum column_use use)
{
    return (header->layout->titles[use] != NULL ? header->layout : &ANY_LAYOUT)->titles[use];
}

/* The column that an option names by number or title, or -1. */
static int find_named(const struct attempt *a, const char *name)
{
    if (name[strspn(name, DIGITS)] == '\0') {
        long number = strtol(name, NULL, 10);
        return number <= a->cells.width ? (int)number - 1 : -1;
    }
    int found = -1;
    const char *keyword = KEYWORD(name);
    for (int column = a->cells.width - 1; column >= 0; column--) {
        if (strcmp(a->cells.at[column], name) == 0) {
            return column;
        }
        found = *keyword != '\0' && strcmp(a->titles[column].whole, keyword) == 0 ? column : found;
    }
    return found;
}

static void take_named(struct attempt *a, const struct statement_options *options)
{
    struct header *h = &a->header;
    for (enum column_use use = 0; use < COLUMN_USE_COUNT; use++) {
        bool named = use < COLUMN_OPTION_COUNT && column_is_named(options, use);
        h->columns[use] = named ? find_named(a, options->columns[use]) : -1;
        if (named && h->columns[use] < 0) {
            a->usable = statement_fail(&a->error, a->cells.line,
                                       "there is no column %s, which --%s asks for",
                                       STATEMENT_QUOTE(options->columns[use]), COLUMN_OPTIONS[use]);
        }
        if (use >= COLUMN_AMOUNT && use <= COLUMN_NET &&
            amount_text_marks(cell_at(&a->cells, h->columns[use]))) {
            h->has_titles = false;
            memset(a->titles, 0, (size_t)a->cells.width * sizeof *a->titles);
        }
    }
}

/* Whether the options leave a use to be found by title. */
static bool is_open(const struct statement_options *options, enum column_use use)
{
    bool amount = column_is_named(options, COLUMN_AMOUNT);
    bool sides = column_is_named(options, COLUMN_DEBIT) || column_is_named(options, COLUMN_CREDIT);
    switch (use) {
    case COLUMN_AMOUNT:
    case COLUMN_CONVERTED:
        return !sides && options->columns[COLUMN_AMOUNT] == NULL;
    case COLUMN_DEBIT:
    case COLUMN_CREDIT:
        return !amount && options->columns[use] == NULL;
    case COLUMN_NET_DEBIT:
    case COLUMN_NET_CREDIT:
        return options->columns[COLUMN_NET] == NULL;
    case COLUMN_DIRECTION:
        return options->columns[COLUMN_TYPE] == NULL;
    default:
        return use >= COLUMN_OPTION_COUNT || options->columns[use] == NULL;
    }
}

static void take_titled(struct attempt *a, const struct statement_options *options)
{
    struct header *h = &a->header;
    int *columns = h->columns;
    /* An amount that is the net has lost its fee already. */
    int named = columns[columns[COLUMN_AMOUNT] >= 0 ? COLUMN_AMOUNT : COLUMN_CREDIT];
    bool is_net = named >= 0 && (rank_column(a, named, titles_for(h, COLUMN_NET)) < INT_MAX ||
                                 rank_column(a, named, "netcredit") < INT_MAX);
    for (enum column_use use = COLUMN_AMOUNT; use < COLUMN_USE_COUNT; use++) {
        const char *titles = titles_for(h, use);
        struct column_list list = list_columns(a, titles, false);
        if (use == COLUMN_FEE || !is_open(options, use) || list.count == 0 ||
            list.at[0] == columns[COLUMN_REFERENCE]) {
            continue;
        }
        columns[use] = list.at[0];
        if (list.count > 1 && use < COLUMN_OPTION_COUNT &&
            rank_column(a, list.at[0], titles) == rank_column(a, list.at[1], titles)) {
            statement_fail(
                &a->error, a->cells.line,
                "column %d, %s, and column %d could both be meant; give the number with --%s",
                list.at[0] + 1, STATEMENT_QUOTE(a->cells.at[list.at[0]]), list.at[1] + 1,
                COLUMN_OPTIONS[use]);
        }
    }
    if (columns[COLUMN_DEBIT] >= 0 && columns[COLUMN_CREDIT] >= 0) {
        columns[COLUMN_AMOUNT] = -1;
    } else if (!column_is_named(options, COLUMN_DEBIT) &&
               !column_is_named(options, COLUMN_CREDIT)) {
        columns[COLUMN_DEBIT] = columns[COLUMN_CREDIT] = -1;
    }
    if (columns[COLUMN_FEE] >= 0) {
        h->fees = (struct column_list){1, {columns[COLUMN_FEE]}};
    } else if (is_open(options, COLUMN_FEE) && !is_net) {
        struct column_list total = list_columns(a, TOTAL_FEE_TITLES, false);
        h->fees = total.count > 0 ? total : list_columns(a, titles_for(h, COLUMN_FEE), false);
        columns[COLUMN_FEE] = h->fees.count > 0 ? h->fees.at[0] : -1;
    }
}

static void take_references(struct attempt *a, const struct statement_options *options)
{
    struct header *h = &a->header;
    int *first = &h->columns[COLUMN_REFERENCE];
    h->references = is_open(options, COLUMN_REFERENCE)
                        ? list_columns(a, titles_for(h, COLUMN_REFERENCE), false)
                        : (struct column_list){*first >= 0, {*first}};
    a->score += h->references.count > 0;
    h->references_known = !is_open(options, COLUMN_REFERENCE) ||
                          (h->layout != &ANY_LAYOUT && h->references.count > 0);
    if (!h->references_known) {
        h->references = list_columns(a, ANY_LAYOUT.titles[COLUMN_REFERENCE], true);
    }
    *first = h->references.count > 0 ? h->references.at[0] : -1;
    if (*first < 0 && !h->references_known && a->usable) {
        a->usable = statement_fail(&a->error, a->cells.line,
                                   "the header has no column for the reference; give its title or "
                                   "number with --reference-column");
    }
}

static void try_header(struct attempt *a, const struct statement_options *options)
{
    struct header *h = &a->header;
    a->score = 0;
    a->usable = true;
    a->error.text[0] = '\0';
    for (int column = 0; column < a->cells.width; column++) {
        char *folded = FOLDED(a->cells.at[column]);
        words_keyword(a->titles[column].whole, folded);
        cut_unit(folded);
        words_keyword(a->titles[column].stem, folded);
    }
    take_named(a, options);
    h->layout = find_layout(a);
    take_titled(a, options);
    bool has_money = h->columns[COLUMN_NET_CREDIT] >= 0;
    for (enum column_use use = COLUMN_AMOUNT; use < COLUMN_USE_COUNT; use++) {
        a->score += h->columns[use] >= 0;
        has_money |= use <= COLUMN_NET && h->columns[use] >= 0;
    }
    if (!has_money && a->usable) {
        a->usable = statement_fail(&a->error, a->cells.line,
                                   "the header has no column for the amount; give its title or "
                                   "number with --amount-column");
    }
    take_references(a, options);
}

bool header_find(struct header *header, const char *text, const struct statement_options *options,
                 struct statement_error *error)
{
    /* A line such as "sep=;" outlives its truth when the file is saved again, so it is only tried.
     */
    const char *declared = text + (*text == '"');
    char separators[] = ",;\t|?";
    separators[4] = (char)(strncasecmp(declared, "sep=", 4) == 0 && declared[4] > 0 &&
                                   !strchr("\"\r\n", declared[4])
                               ? declared[4]
                               : 0);
    struct attempt *a = memory_allocate(sizeof *a);
    int best = 0;
    bool ok =
        statement_fail(error, 0,
                       "none of the first %d rows is a header with a reference and an amount; give "
                       "their titles or numbers with --reference-column and --amount-column",
                       HEADER_ROWS_MAX);
    for (const char *separator = separators; *separator != '\0'; separator++) {
        struct sheet sheet;
        (void)sheet_split(&sheet, text, *separator, HEADER_ROWS_MAX, &a->error);
        for (size_t row = 0; row < sheet.count; row++) {
            a->header = (struct header){*separator, row, .has_titles = true};
            sheet_cells(&sheet, row, &a->cells);
            try_header(a, options);
            int score = a->score + (a->usable ? COLUMN_USE_COUNT : 0);
            if (score > best) {
                best = score;
                *header = a->header;
                *error = a->error;
                ok = *error->text == '\0';
            }
            /* What follows is data, or a second table that must not hide this one. */
            if (a->usable && (a->header.references_known ||
                              rank_column(a, a->header.columns[COLUMN_REFERENCE],
                                          ANY_LAYOUT.titles[COLUMN_REFERENCE]) < INT_MAX)) {
                break;
            }
        }
        sheet_free(&sheet);
    }
    free(a);
    return ok;
}
