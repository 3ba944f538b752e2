#include "ledger/reconcile/references.h"

#include <strings.h>

#include "engine/base/memory.h"

enum {
    /* A shorter value, such as a row's number, may equal a reference by chance. */
    DISTINCTIVE_BYTES = 6,
    SPREADSHEET_DIGITS = 15,
    NUMBER_SIZE = 48,
};

static const char DIGITS[] = "0123456789";

static bool is_number(const char *text)
{
    return text[strspn(text, DIGITS)] == '\0';
}

/* A whole number without what a spreadsheet adds or drops: leading zeros, marks between thousands,
 * and ".0". Any other text is returned as it is. */
static const char *plain_number(char plain[NUMBER_SIZE], const char *text)
{
    size_t run = strspn(text, DIGITS);
    if (run == 0 || text[run] == '\0' || strlen(text) >= NUMBER_SIZE) {
        return text + (is_number(text) ? strspn(text, "0") : 0);
    }
    char *out = mempcpy(plain, text, run);
    const char *at = text + run;
    for (; run <= 3 && strspn(at, ",. '") == 1 && *at == text[run] && strspn(at + 1, DIGITS) == 3;
         at += 4) {
        out = mempcpy(out, at + 1, 3);
    }
    *out = '\0';
    at += (*at == '.' || *at == ',') && at[1] == '0' ? 1 + strspn(at + 1, "0") : 0;
    return *at == '\0' ? plain + strspn(plain, "0") : text;
}

static int compare_references(const char *a, const char *b)
{
    char plain[2][NUMBER_SIZE];
    return strcasecmp(plain_number(plain[0], a), plain_number(plain[1], b));
}

static int compare_keys(const void *left, const void *right)
{
    const struct reference_key *a = left;
    const struct reference_key *b = right;
    int order = compare_references(a->text, b->text);
    return order != 0 ? order : (a->line > b->line) - (a->line < b->line);
}

void references_index(struct reconciliation *r)
{
    const struct statement *statement = &r->statement;
    size_t columns = (size_t)statement->reference_column_count;
    r->keys = memory_zeroed(statement->row_count * columns + 1, sizeof *r->keys);
    for (uint32_t line = 0; line < statement->row_count; line++) {
        for (size_t column = 0; column < columns; column++) {
            const char *text = statement->rows[line].references[column];
            if (*text != '\0') {
                r->keys[r->key_count++] = (struct reference_key){text, line, (uint16_t)column};
            }
        }
    }
    qsort(r->keys, r->key_count, sizeof *r->keys, compare_keys);
}

/* The first key that compares to `reference` as `least` or more. */
static uint32_t first_key(const struct reconciliation *r, const char *reference, int least)
{
    uint32_t low = 0;
    for (uint32_t high = r->key_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_references(r->keys[middle].text, reference) < least) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static struct reference_range find(const struct reconciliation *r, const char *reference)
{
    if (*reference == '\0') {
        return (struct reference_range){0};
    }
    return (struct reference_range){first_key(r, reference, 0), first_key(r, reference, 1)};
}

bool references_link(const struct reconciliation *r, struct book_entry *entry)
{
    entry->named[0] = find(r, entry->reference);
    entry->named[1] = find(r, strcmp(entry->alias, entry->reference) != 0 ? entry->alias : "");
    return references_key(r, entry, 0) != NULL;
}

const struct reference_key *references_key(const struct reconciliation *r,
                                           const struct book_entry *entry, uint32_t n)
{
    for (const struct reference_range *range = entry->named; range < entry->named + 2; range++) {
        if (n < range->end - range->first) {
            return &r->keys[range->first + n];
        }
        n -= range->end - range->first;
    }
    return NULL;
}

/* As in 8.81E+15. */
static bool is_scientific(const char *text)
{
    const char *exponent = text + strspn(text, "0123456789.,");
    return exponent > text && strncasecmp(exponent, "E+", 2) == 0 && is_number(exponent + 2);
}

/* The key that holds the entry's long number as a spreadsheet leaves it, with
 * zeros for its last digits, whether cut off or rounded up. */
static const struct reference_key *find_shortened(const struct reconciliation *r,
                                                  const struct book_entry *entry)
{
    int length = (int)strlen(entry->reference);
    if (length <= SPREADSHEET_DIGITS || !is_number(entry->reference)) {
        return NULL;
    }
    char kept[SPREADSHEET_DIGITS + 1] = {0};
    memcpy(kept, entry->reference, SPREADSHEET_DIGITS);
    for (int up = 0; up <= 1; up++) {
        char *shortened =
            memory_printf("%lld%0*d", strtoll(kept, NULL, 10) + up, length - SPREADSHEET_DIGITS, 0);
        struct reference_range range = find(r, shortened);
        free(shortened);
        for (uint32_t i = range.first; i < range.end; i++) {
            const struct statement_line *line = &r->lines[r->keys[i].line];
            if (line->outcome < OUTCOME_TIMING && line->row->amount == entry->amount &&
                strcmp(r->keys[i].text, entry->reference) != 0) {
                return &r->keys[i];
            }
        }
    }
    return NULL;
}

bool references_seem_shortened(const struct reconciliation *r, const struct book_entry *entry)
{
    return find_shortened(r, entry) != NULL;
}

bool references_check_whole(const struct reconciliation *r, struct statement_error *error)
{
    const struct reference_key *rounded = NULL;
    for (size_t i = 0; i < entry_count(r) && rounded == NULL; i++) {
        rounded = entry_at(r, i)->paired ? NULL : find_shortened(r, entry_at(r, i));
    }
    for (const struct reference_key *key = r->keys; key < r->keys + r->key_count; key++) {
        if (r->lines[key->line].outcome < OUTCOME_TIMING && is_scientific(key->text) &&
            (rounded == NULL || key->line < rounded->line)) {
            rounded = key;
        }
    }
    return rounded == NULL ||
           statement_fail(
               error, r->lines[rounded->line].row->line,
               "a spreadsheet has rounded the reference %s; use the file as the provider "
               "exported it, or import its references as text",
               STATEMENT_QUOTE(rounded->text));
}

struct evidence {
    size_t *hits;     /* for each column, the entries that it names */
    size_t named;     /* entries that any column names */
    size_t not_named; /* events of the period that none does */
};

static void weigh_entry(const struct reconciliation *r, const struct book_entry *entry,
                        struct evidence *evidence)
{
    bool named = false;
    const struct reference_key *key = NULL;
    for (uint32_t n = 0; (key = references_key(r, entry, n)) != NULL; n++) {
        if (r->lines[key->line].row->amount == entry->amount ||
            strlen(key->text) >= DISTINCTIVE_BYTES) {
            evidence->hits[key->column]++;
            named = true;
        }
    }
    evidence->named += named;
    evidence->not_named += !named && entry->source == ENTRY_EVENT && entry_is_expected(r, entry);
}

static bool ask_for_column(const struct reconciliation *r, const struct evidence *evidence,
                           int best, struct statement_error *error)
{
    const struct statement_column *column = &r->statement.reference_columns[best];
    if (!references_check_whole(r, error)) {
        return false;
    }
    if (evidence->named == 0) {
        return statement_fail(error, 0,
                              "no column holds a reference that is in the books; see that this is "
                              "the right statement, and name the column with --reference-column, "
                              "perhaps %s",
                              STATEMENT_QUOTE(column->title));
    }
    return statement_fail(error, 0,
                          "the column %s holds only %zu of the books' references; name it, or the "
                          "right one, with --reference-column",
                          STATEMENT_QUOTE(column->title), evidence->hits[best]);
}

/* `hits` is NULL for all of them. */
static void keep_columns(struct reconciliation *r, const size_t *hits, int best)
{
    uint32_t kept = 0;
    for (const struct reference_key *key = r->keys; key < r->keys + r->key_count; key++) {
        struct statement_line *line = &r->lines[key->line];
        if (hits == NULL || hits[key->column] > 0) {
            line->has_reference |= key->column == best;
            line->reference =
                key->column == best || *line->reference == '\0' ? key->text : line->reference;
            r->keys[kept++] = *key;
        }
    }
    if (kept < r->key_count) {
        r->key_count = kept;
        for (size_t i = 0; i < entry_count(r); i++) {
            references_link(r, entry_at(r, i));
        }
    }
}

bool references_choose_columns(struct reconciliation *r, struct statement_error *error)
{
    int columns = r->statement.reference_column_count;
    struct evidence evidence = {.hits = memory_zeroed((size_t)columns + 1, sizeof *evidence.hits)};
    for (size_t i = 0; i < entry_count(r); i++) {
        weigh_entry(r, entry_at(r, i), &evidence);
    }
    size_t payments = 0;
    for (size_t i = 0; i < r->statement.row_count; i++) {
        payments += r->statement.rows[i].kind == ROW_PAYMENT;
    }
    int best = 0;
    for (int column = 1; column < columns; column++) {
        best = evidence.hits[column] > evidence.hits[best] ? column : best;
    }
    bool is_given = r->statement.references_known || columns <= 1;
    /* If it names half of either side, no other column could do much better. */
    bool is_clear = is_given || 2 * evidence.named >= payments ||
                    (evidence.named > 0 && evidence.named >= evidence.not_named) ||
                    ask_for_column(r, &evidence, best, error);
    keep_columns(r, is_given ? NULL : evidence.hits, best);
    free(evidence.hits);
    return is_clear;
}
