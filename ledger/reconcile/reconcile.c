#include "ledger/reconcile/reconcile.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/reconcile/reconcile_links.h"
#include "ledger/reconcile/statement/reference.h"

#define obstack_chunk_alloc memory_allocate
#define obstack_chunk_free free
#undef utarray_oom
#define utarray_oom() abort()

void reconcile_init(struct reconciliation *r, const char *currency)
{
    static const UT_icd LINE = {.sz = sizeof(struct statement_line)};
    static const UT_icd ENTRY = {.sz = sizeof(struct book_entry)};
    static const UT_icd LINK = {.sz = sizeof(struct heartbeat)};
    *r = (struct reconciliation){.first_day = DAY_NONE, .last_day = DAY_NONE};
    (void)snprintf(r->currency, sizeof r->currency, "%s", currency);
    utarray_init(&r->lines, &LINE);
    utarray_init(&r->entries, &ENTRY);
    utarray_init(&r->links, &LINK);
    obstack_init(&r->references);
    obstack_alignment_mask(&r->references) = 0;
}

void reconcile_free(struct reconciliation *r)
{
    utarray_done(&r->lines);
    utarray_done(&r->entries);
    utarray_done(&r->links);
    obstack_free(&r->references, NULL);
}

static const char *keep(struct reconciliation *r, const char *reference)
{
/* glibc's macro passes its int length to memcpy. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
    return obstack_copy0(&r->references, reference, (int)strlen(reference));
#pragma GCC diagnostic pop
}

void reconcile_add_line(struct reconciliation *r, const struct statement_row *row)
{
    struct statement_line line = {
        .reference = keep(r, row->reference),
        .amount = row->amount,
        .number = row->line,
        .day = row->day,
        .outcome = OUTCOME_MISSING_FROM_BOOKS,
    };
    memcpy(line.currency, row->currency, sizeof line.currency);
    utarray_push_back(&r->lines, &line);
    r->precisions |= 1U << reference_precision(row->reference);
    if (row->day != DAY_NONE) {
        r->first_day =
            r->first_day == DAY_NONE || row->day < r->first_day ? row->day : r->first_day;
        r->last_day = row->day > r->last_day ? row->day : r->last_day;
    }
}

/* Alike references together, within them the same spelling, and within that in file order. */
static int compare_lines(const void *left, const void *right)
{
    const struct statement_line *a = left;
    const struct statement_line *b = right;
    int order = reference_compare(a->reference, b->reference);
    order = order != 0 ? order : strcmp(a->reference, b->reference);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

bool reconcile_close_statement(struct reconciliation *r, int32_t from, int32_t to,
                               struct fault *fault)
{
    r->from = from != DAY_NONE ? from : r->first_day;
    r->to = to != DAY_NONE ? to : r->last_day;
    if (r->from == DAY_NONE || r->to == DAY_NONE) {
        return fault_set(fault, 0, "the statement has no %s to take the period from; give %s",
                         utarray_len(&r->lines) > 0 ? "dates" : "rows",
                         utarray_len(&r->lines) > 0 ? "--from and --to, or --date-column"
                                                    : "--from and --to");
    }
    if (r->from > r->to) {
        return fault_set(fault, 0, "the period from %s to %s is empty; see --from and --to",
                         DAY_TEXT(r->from), DAY_TEXT(r->to));
    }
    if (utarray_len(&r->lines) > 0) {
        utarray_sort(&r->lines, compare_lines);
    }
    return true;
}

/* The first line from `low` on that does not sort before `name`. */
static uint32_t find_line(const struct reconciliation *r, uint32_t low, const char *name,
                          bool exactly)
{
    for (uint32_t high = utarray_len(&r->lines); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const char *reference = line_at(r, middle)->reference;
        int order = reference_compare(reference, name);
        if (order < 0 || (order == 0 && exactly && strcmp(reference, name) < 0)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool spells(const struct reconciliation *r, uint32_t index, const char *name)
{
    return index < utarray_len(&r->lines) && strcmp(line_at(r, index)->reference, name) == 0;
}

/* Links the entry that is about to be added to the lines that are like `name`. Returns a line's
 * own copy of `name`, if one has exactly that. */
static const char *link_name(struct reconciliation *r, const char *name, bool rounded)
{
    uint32_t group = find_line(r, 0, name, false);
    if (*name == '\0' || group == utarray_len(&r->lines) ||
        reference_compare(line_at(r, group)->reference, name) != 0) {
        return NULL;
    }
    struct heartbeat link = {group, utarray_len(&r->entries), LINK_ROUNDED};
    if (!rounded) {
        uint32_t exact = spells(r, group, name) ? group : find_line(r, group, name, true);
        link.spelled = spells(r, exact, name) ? exact : LINK_RESPELLED;
    }
    utarray_push_back(&r->links, &link);
    if (link.spelled >= LINK_ROUNDED) {
        return NULL;
    }
    for (uint32_t i = link.spelled; spells(r, i, name) && !line_at(r, i)->known; i++) {
        line_at(r, i)->known = true;
    }
    return line_at(r, link.spelled)->reference;
}

static void link_rounded_names(struct reconciliation *r, const char *reference)
{
    char name[REFERENCE_NUMBER_SIZE];
    for (int precision = 1; precision <= REFERENCE_DIGITS_KEPT; precision++) {
        if ((r->precisions & 1U << precision) != 0 && reference_round(name, reference, precision)) {
            link_name(r, name, true);
        }
    }
    if (reference_truncate(name, reference)) {
        link_name(r, name, true);
    }
}

/* Whether the report lists the entry even if no line names it. An order of unknown outcome may
 * have been paid on any day since it was made. */
static bool is_expected(const struct reconciliation *r, const struct book_entry *entry)
{
    bool is_order = !entry->booked && entry->kind == ENTRY_WITHDRAWAL;
    return entry->day <= r->to && (entry->day >= r->from || is_order);
}

void reconcile_add_entry(struct reconciliation *r, const struct book_entry *entry,
                         const char *alias)
{
    unsigned links_before = utarray_len(&r->links);
    const char *shared = link_name(r, entry->reference, false);
    if (alias != NULL && strcmp(alias, entry->reference) != 0) {
        link_name(r, alias, false);
    }
    if (entry->day >= r->from - RECONCILE_MARGIN_DAYS &&
        entry->day <= r->to + RECONCILE_MARGIN_DAYS) {
        link_rounded_names(r, entry->reference);
    }
    if (utarray_len(&r->links) > links_before || is_expected(r, entry)) {
        struct book_entry kept = *entry;
        kept.reference = shared != NULL ? shared : keep(r, entry->reference);
        kept.paired = false;
        utarray_push_back(&r->entries, &kept);
    }
}

void reconcile_visit(const struct reconciliation *r, enum outcome outcome,
                     void (*visit)(void *context, const struct finding *finding), void *context)
{
    for (size_t i = 0; i < utarray_len(&r->lines); i++) {
        const struct statement_line *line = line_at(r, i);
        if (line->outcome == outcome) {
            const struct book_entry *entry = line->entry > 0 ? entry_at(r, line->entry - 1) : NULL;
            visit(context, &(struct finding){outcome, line, entry});
        }
    }
    for (size_t i = 0; i < utarray_len(&r->entries); i++) {
        const struct book_entry *entry = entry_at(r, i);
        bool is_order = !entry->booked && entry->kind == ENTRY_WITHDRAWAL;
        if (!entry->paired && is_expected(r, entry) &&
            outcome == (is_order ? OUTCOME_PENDING : OUTCOME_MISSING_FROM_STATEMENT)) {
            visit(context, &(struct finding){outcome, NULL, entry});
        }
    }
}
