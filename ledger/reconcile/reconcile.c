#include "ledger/reconcile/reconcile.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/reconcile/statement/reference.h"

/* Lines are sorted so that those with alike references form a group. A link says that the
 * references of a group may mean an entry. */
struct entry_link {
    uint32_t group; /* the index of its first line */
    uint32_t entry;
    /* The index of a line that spells the entry's reference exactly, or one of the two below. */
    uint32_t spelled;
};

#define LINK_RESPELLED UINT32_MAX
#define LINK_ROUNDED (UINT32_MAX - 1)

static inline struct statement_line *line_at(const struct reconciliation *r, size_t index)
{
    return (struct statement_line *)(void *)r->lines.d + index;
}

static inline struct book_entry *entry_at(const struct reconciliation *r, size_t index)
{
    return (struct book_entry *)(void *)r->entries.d + index;
}

static inline struct entry_link *link_at(const struct reconciliation *r, size_t index)
{
    return (struct entry_link *)(void *)r->links.d + index;
}

#define obstack_chunk_alloc memory_allocate
#define obstack_chunk_free free
#undef utarray_oom
#define utarray_oom() abort()

void reconcile_init(struct reconciliation *r, const char *currency)
{
    static const UT_icd LINE = {.sz = sizeof(struct statement_line)};
    static const UT_icd ENTRY = {.sz = sizeof(struct book_entry)};
    static const UT_icd LINK = {.sz = sizeof(struct entry_link)};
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
    struct entry_link link = {group, utarray_len(&r->entries), LINK_ROUNDED};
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

/* Whether the report lists the entry even if no line names it. A withdrawal of unknown outcome may
 * have been paid on any day since it was made. */
static bool is_expected(const struct reconciliation *r, const struct book_entry *entry)
{
    bool is_unpaid = !entry->booked && entry->kind == ENTRY_WITHDRAWAL;
    return entry->day <= r->to && (entry->day >= r->from || is_unpaid);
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

void reconcile_visit(const struct reconciliation *r, enum finding_outcome outcome,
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
        bool is_unpaid = !entry->booked && entry->kind == ENTRY_WITHDRAWAL;
        if (!entry->paired && is_expected(r, entry) &&
            outcome == (is_unpaid ? OUTCOME_PENDING : OUTCOME_MISSING_FROM_STATEMENT)) {
            visit(context, &(struct finding){outcome, NULL, entry});
        }
    }
}

/* Every line goes through four rounds, and the surer round always comes first: a reference spelled
 * exactly before one that was changed, and for each of the two, the same amount before another. */

/* A run of links. */
struct link_range {
    const struct entry_link *first, *end;
};

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static bool in_period(const struct reconciliation *r, const struct book_entry *entry)
{
    return entry->day >= r->from && entry->day <= r->to;
}

/* Of entries that are otherwise alike, those in the period are offered first. */
static int compare_links(const void *left, const void *right, void *context)
{
    const struct entry_link *a = left;
    const struct entry_link *b = right;
    if (a->group != b->group) {
        return compare_numbers(a->group, b->group);
    }
    const struct book_entry *x = entry_at(context, a->entry);
    const struct book_entry *y = entry_at(context, b->entry);
    int order = compare_numbers(x->amount, y->amount);
    order = order != 0 ? order : in_period(context, y) - in_period(context, x);
    return order != 0 ? order : compare_numbers(a->entry, b->entry);
}

static int compare_line_numbers(const void *a, const void *b)
{
    return compare_numbers(((const struct statement_line *)a)->number,
                           ((const struct statement_line *)b)->number);
}

static bool in_our_currency(const struct reconciliation *r, const struct statement_line *line)
{
    return memcmp(line->currency, r->currency, sizeof line->currency) == 0;
}

static const struct entry_link *first_from(const struct reconciliation *r,
                                           struct link_range link_range, int64_t amount)
{
    while (link_range.first < link_range.end) {
        const struct entry_link *middle =
            link_range.first + (link_range.end - link_range.first) / 2;
        if (entry_at(r, middle->entry)->amount < amount) {
            link_range.first = middle + 1;
        } else {
            link_range.end = middle;
        }
    }
    return link_range.first;
}

static struct link_range with_same_amount(const struct reconciliation *r,
                                          struct link_range link_range,
                                          const struct statement_line *line)
{
    const struct entry_link *first = first_from(r, link_range, line->amount);
    return (struct link_range){
        first, in_our_currency(r, line) ? first_from(r, link_range, line->amount + 1) : first};
}

/* A line that spells any entry's reference exactly can mean no other reference. */
static bool may_mean(const struct reconciliation *r, const struct statement_line *line,
                     const struct entry_link *link)
{
    return !line->known || (link->spelled < LINK_ROUNDED &&
                            strcmp(line_at(r, link->spelled)->reference, line->reference) == 0);
}

static void pair_with(const struct reconciliation *r, struct statement_line *line,
                      const struct entry_link *link, enum finding_outcome outcome)
{
    entry_at(r, link->entry)->paired = true;
    line->entry = link->entry + 1;
    line->outcome = outcome & 0xF;
    line->likeness = line->known                     ? LIKENESS_EXACT
                     : link->spelled == LINK_ROUNDED ? LIKENESS_ROUNDED
                                                     : LIKENESS_RESPELLED;
}

/* The best of the links offered so far, and an equally good one to another reference. */
struct choice {
    const struct entry_link *best, *rival;
    int score;
};

static void consider(const struct reconciliation *r, struct choice *choice,
                     const struct entry_link *link, int score)
{
    if (choice->best == NULL || score > choice->score) {
        *choice = (struct choice){link, NULL, score};
    } else if (score == choice->score && strcmp(entry_at(r, link->entry)->reference,
                                                entry_at(r, choice->best->entry)->reference) != 0) {
        choice->rival = link;
    }
}

static bool is_clear(const struct reconciliation *r, const struct statement_line *line,
                     const struct choice *choice, struct fault *fault)
{
    return choice->rival == NULL || line->known ||
           fault_set(fault, line->number,
                     "the reference %s may be %s or %s; export the statement again with its "
                     "references as text, or give another --reference-column",
                     FAULT_QUOTE(line->reference),
                     FAULT_QUOTE(entry_at(r, choice->best->entry)->reference),
                     FAULT_QUOTE(entry_at(r, choice->rival->entry)->reference));
}

static bool pair_same_amount(const struct reconciliation *r, struct statement_line *line,
                             struct link_range links, struct fault *fault)
{
    struct choice choice = {0};
    links = with_same_amount(r, links, line);
    for (const struct entry_link *link = links.first; link < links.end; link++) {
        const struct book_entry *entry = entry_at(r, link->entry);
        if (!entry->paired && may_mean(r, line, link)) {
            consider(r, &choice, link, entry->day == line->day);
        }
    }
    if (choice.best != NULL) {
        bool booked = entry_at(r, choice.best->entry)->booked;
        pair_with(r, line, choice.best, booked ? OUTCOME_MATCHED : OUTCOME_NOT_YET_BOOKED);
    }
    return is_clear(r, line, &choice, fault);
}

/* How well an entry of another amount explains a line, or 0 if it does not. */
static int explains(const struct reconciliation *r, const struct statement_line *line,
                    const struct book_entry *entry)
{
    bool same_way = (entry->amount < 0) == (line->amount < 0);
    if (entry->paired) {
        return same_way ? 1 : 0;
    }
    /* Money that comes back in a later period is a new event, not the old one with a bad sign. */
    return same_way ? 3 : in_period(r, entry) ? 2 : 0;
}

static bool pair_the_rest(const struct reconciliation *r, struct statement_line *line,
                          struct link_range links, struct fault *fault)
{
    struct link_range same = with_same_amount(r, links, line);
    for (const struct entry_link *link = same.first; link < same.end; link++) {
        if (may_mean(r, line, link)) {
            pair_with(r, line, link, OUTCOME_DUPLICATED);
            return true;
        }
    }
    /* Neither all of the reference nor the amount: that is no evidence at all. */
    if (!line->known && reference_precision(line->reference) > 0) {
        return true;
    }
    struct choice choice = {0};
    for (const struct entry_link *link = links.first; link < links.end; link++) {
        int score = explains(r, line, entry_at(r, link->entry));
        if (score > 0 && link->spelled != LINK_ROUNDED && may_mean(r, line, link)) {
            consider(r, &choice, link, score);
        }
    }
    if (choice.best != NULL) {
        pair_with(r, line, choice.best,
                  entry_at(r, choice.best->entry)->paired ? OUTCOME_DUPLICATED
                  : in_our_currency(r, line)              ? OUTCOME_DIFFERENT_AMOUNT
                                                          : OUTCOME_DIFFERENT_CURRENCY);
    }
    return is_clear(r, line, &choice, fault);
}

static bool run_round(const struct reconciliation *r, bool known,
                      bool (*pair)(const struct reconciliation *r, struct statement_line *line,
                                   struct link_range links, struct fault *fault),
                      struct fault *fault)
{
    for (size_t first = 0, end = 0; first < utarray_len(&r->links); first = end) {
        uint32_t group = link_at(r, first)->group;
        while (end < utarray_len(&r->links) && link_at(r, end)->group == group) {
            end++;
        }
        const char *reference = line_at(r, group)->reference;
        for (size_t i = group; i < utarray_len(&r->lines) &&
                               reference_compare(line_at(r, i)->reference, reference) == 0;
             i++) {
            struct statement_line *line = line_at(r, i);
            if (line->entry == 0 && line->known == known &&
                !pair(r, line, (struct link_range){link_at(r, first), link_at(r, end)}, fault)) {
                return false;
            }
        }
    }
    return true;
}

bool reconcile_pair(struct reconciliation *r, struct fault *fault)
{
    if (utarray_len(&r->links) > 0) {
        qsort_r(link_at(r, 0), utarray_len(&r->links), sizeof(struct entry_link), compare_links, r);
    }
    bool ok =
        run_round(r, true, pair_same_amount, fault) && run_round(r, true, pair_the_rest, fault) &&
        run_round(r, false, pair_same_amount, fault) && run_round(r, false, pair_the_rest, fault);
    /* Sorting takes scratch space, which the links can now give up. */
    utarray_done(&r->links);
    utarray_clear(&r->links);
    if (utarray_len(&r->lines) > 0) {
        utarray_sort(&r->lines, compare_line_numbers);
    }
    return ok;
}
