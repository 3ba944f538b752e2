/* Finds the separator, the header, its layout and what each column is for. */
#include <limits.h>

#include "ledger/statement/reader.h"

enum {
    HEADER_ROWS_MAX = 100 /* that are tried */
};

/* A cell's keyword, with its unit and, if it has one, without. */
struct title {
    char whole[WORD_SIZE], stem[WORD_SIZE];
};

char *header_cut_unit(const struct reader *r, char *title)
{
    char *cut = title + strcspn(title, "([");
    if (*cut == '\0') {
        while (cut > title && *cut != ' ' && *cut != '_') {
            cut--;
        }
        if (cut == title || !(words_rank("utc gmt cents minor", cut + 1) ||
                              amounts_currency(r, cut + 1, "", (char[4]){0}))) {
            return strchr(title, '\0');
        }
        if (cut - title > 3 && cut[-3] == *cut && strncmp(cut - 2, "in", 2) == 0) {
            cut[-3] = '\0';
        }
    }
    *cut++ = '\0';
    cut[strcspn(cut, ")]")] = '\0';
    return cut + (strncmp(cut, "in ", 3) == 0 ? 3 : 0);
}

/* Lower is likelier, and INT_MAX is no match. */
static int rank(const struct title *title, const char *list)
{
    int whole = words_rank(list, title->whole);
    int stem = words_rank(list, title->stem);
    return whole && (!stem || whole <= stem) ? 2 * whole : stem ? 2 * stem + 1 : INT_MAX;
}

static const char *titles_for(const struct reader *r, enum list use)
{
    return r->header.layout->lists[use] != NULL ? r->header.layout->lists[use] : r->any->lists[use];
}

/* The columns without a use yet whose title is in `list`, likeliest first, and with `all` the
 * others after them. A description may serve as a reference too. */
static struct column_list find(const struct reader *r, const struct title *titles, const char *list,
                               bool all)
{
    struct column_list found = {0};
    for (int column = 0; column < r->cells.width; column++) {
        int own = rank(&titles[column], list);
        bool wanted = own < INT_MAX || (all && *r->cells.at[column] != '\0');
        for (int i = 0; wanted && i < SIGNATURE + r->header.fees.count; i++) {
            wanted =
                i == DESCRIPTION ||
                column != (i < SIGNATURE ? r->header.columns[i] : r->header.fees.at[i - SIGNATURE]);
        }
        int at = found.count;
        for (; wanted && at > 0 && rank(&titles[found.at[at - 1]], list) > own; at--) {
            found.at[at] = found.at[at - 1];
        }
        found.at[at] = column;
        found.count += wanted && found.count < COLUMN_LIST_MAX;
    }
    return found;
}

/* The first whose signature's titles are all there. The last has none. */
static const struct layout *find_layout(const struct reader *r, const struct title *titles)
{
    const struct layout *layout = r->layouts;
    for (; layout != r->any; layout++) {
        const char *signature = layout->lists[SIGNATURE];
        bool seen[COLUMN_LIST_MAX] = {0};
        for (int column = 0; column < r->cells.width; column++) {
            seen[words_rank(signature, titles[column].whole)] = true;
            seen[words_rank(signature, titles[column].stem)] = true;
        }
        bool lacking = false;
        for (int word = 1; *signature != '\n'; signature++) {
            lacking |= *signature == ' ' && !seen[word++];
        }
        if (!lacking) {
            break;
        }
    }
    return layout;
}

/* The column that an option names by number or title, or -1. */
static int find_named(const struct reader *r, const struct title *titles, const char *name)
{
    if (name[strspn(name, DIGITS)] == '\0') {
        long number = strtol(name, NULL, 10);
        return number <= r->cells.width ? (int)number - 1 : -1;
    }
    for (int column = 0; column < r->cells.width; column++) {
        if (strcmp(r->cells.at[column], name) == 0) {
            return column;
        }
    }
    struct column_list alike = find(r, titles, KEYWORD(name), false);
    return alike.count > 0 ? alike.at[0] : -1;
}

static void take_named(struct reader *r, struct title *titles)
{
    int *columns = memset(r->header.columns, -1, sizeof r->header.columns);
    for (int use = 0; use < STATEMENT_COLUMN_OPTION_COUNT; use++) {
        const char *name = r->options->columns[use];
        bool named = name != NULL && strcmp(name, "none") != 0;
        columns[use] = named ? find_named(r, titles, name) : -1;
        if (named && columns[use] < 0) {
            FAIL(r, "there is no column %s, which --%s asks for", QUOTE(name), COLUMN_OPTIONS[use]);
        }
        if (use >= AMOUNT && use <= NET && amounts_marks(r, cell_at(&r->cells, columns[use]))) {
            r->header.has_titles = false;
            memset(titles, 0, (size_t)r->cells.width * sizeof *titles);
        }
    }
}

/* Gives the uses that the options leave open to columns with fitting titles. */
static void take_titled(struct reader *r, const struct title *titles)
{
    struct header *h = &r->header;
    int *columns = h->columns;
    bool taken[SIGNATURE] = {0};
    for (int use = 0; use < STATEMENT_COLUMN_OPTION_COUNT; use++) {
        taken[use] = r->options->columns[use] != NULL;
    }
    bool sides_named = columns[DEBIT] >= 0 || columns[CREDIT] >= 0;
    int amount = columns[sides_named ? CREDIT : AMOUNT];
    /* An amount that is the net has lost its fee already. */
    taken[FEE] |= amount >= 0 &&
                  rank(&titles[amount], titles_for(r, sides_named ? NET_CREDIT : NET)) < INT_MAX;
    taken[DEBIT] |= columns[AMOUNT] >= 0;
    taken[CONVERTED] = taken[REFUNDED] = taken[AMOUNT] |= sides_named;
    taken[NET_DEBIT] = taken[NET_CREDIT] = taken[NET];
    taken[DIRECTION] = taken[TYPE];
    for (enum list use = AMOUNT; use < SIGNATURE; use++) {
        const char *list = taken[use] || use == FEE ? NULL : titles_for(r, use);
        struct column_list found = find(r, titles, list, false);
        columns[use] = found.count > 0 ? found.at[0] : columns[use];
        if (found.count > 1 && use <= STATUS &&
            rank(&titles[found.at[0]], list) == rank(&titles[found.at[1]], list)) {
            FAIL(r, "column %d, %s, and column %d could both be meant; give the number with --%s",
                 found.at[0] + 1, QUOTE(r->cells.at[found.at[0]]), found.at[1] + 1,
                 COLUMN_OPTIONS[use]);
        }
    }
    if (columns[DEBIT] >= 0 && columns[CREDIT] >= 0) {
        columns[AMOUNT] = -1;
    } else if (!sides_named) {
        columns[DEBIT] = columns[CREDIT] = -1;
    }
    h->fees = (struct column_list){columns[FEE] >= 0, {columns[FEE]}};
    if (!taken[FEE]) {
        struct column_list total = find(r, titles, h->layout->lists[TOTAL_FEE], false);
        h->fees = total.count > 0 ? total : find(r, titles, titles_for(r, FEE), false);
    }
    h->references = taken[REFERENCE]
                        ? (struct column_list){columns[REFERENCE] >= 0, {columns[REFERENCE]}}
                        : find(r, titles, titles_for(r, REFERENCE), false);
    h->references_known = taken[REFERENCE] || (h->layout != r->any && h->references.count > 0);
}

/* Tries the selected row as the header. It scores for each use that has a column, more if it has
 * money, and most if it also has a reference by name. */
static int try_header(struct reader *r, struct title *titles)
{
    struct header *h = &r->header;
    for (int column = 0; column < r->cells.width; column++) {
        char *folded = FOLDED(r->cells.at[column]);
        words_fold(titles[column].whole, folded, true);
        words_fold(titles[column].stem, *header_cut_unit(r, folded) != '\0' ? folded : "", true);
    }
    take_named(r, titles);
    bool named_found = OK(r);
    h->layout = find_layout(r, titles);
    take_titled(r, titles);
    int score = h->references.count > 0;
    bool has_reference = score > 0 || h->references_known;
    bool has_money = false;
    for (enum list use = AMOUNT; use < SIGNATURE; use++) {
        score += h->columns[use] >= 0;
        has_money |= h->columns[use] >= 0 && (use <= NET || use == NET_CREDIT);
    }
    h->references =
        h->references_known ? h->references : find(r, titles, r->any->lists[REFERENCE], true);
    h->columns[REFERENCE] = h->references.count > 0 ? h->references.at[0] : -1;
    if (!has_money || (h->references.count == 0 && !h->references_known)) {
        FAIL(r, "the header has no column for the %s; give its title or number with --%s",
             has_money ? "reference" : "amount", COLUMN_OPTIONS[has_money ? REFERENCE : AMOUNT]);
    }
    return score + (has_money && named_found ? (1 + has_reference) * SIGNATURE : 0);
}

void header_find(struct reader *r, const char *text)
{
    /* A line such as "sep=;" outlives its truth when the file is saved again, so it is only tried.
     */
    const char *declared = text + (*text == '"');
    bool declares = strncasecmp(declared, "sep=", 4) == 0 &&
                    strchr("\"\r\n", declared[4]) == NULL && (unsigned char)declared[4] < 0x80;
    const char separators[] = {',', ';', '\t', '|', (char)(declares ? declared[4] : 0), 0};
    struct title *titles = memory_zeroed(COLUMNS_MAX, sizeof *titles);
    struct header best = {0};
    struct statement_error verdict;
    statement_fail(&verdict, 0,
                   "none of the first %d rows is a header with a reference and an amount; give "
                   "their titles or numbers with --reference-column and --amount-column",
                   HEADER_ROWS_MAX);
    int best_score = 0;
    for (const char *separator = separators; *separator != '\0'; separator++) {
        bool occurs = separator == separators || strchr(text, *separator) != NULL;
        sheet_split(r, text, *separator, occurs ? HEADER_ROWS_MAX : 0);
        /* What follows a whole header is data, or a second table that must not hide the first. */
        for (int row = 0, score = 0; (size_t)row < r->sheet.count && score < 2 * SIGNATURE; row++) {
            r->header =
                (struct header){*separator, (size_t)row, .has_titles = true, .layout = r->any};
            r->error->text[0] = '\0';
            sheet_select(r, (size_t)row);
            score = try_header(r, titles);
            if (score > best_score) {
                best_score = score;
                best = r->header;
                verdict = *r->error;
            }
        }
    }
    r->header = best;
    *r->error = verdict;
    free(titles);
}
