/* Every line goes through four rounds, and the surer round always comes first: a reference spelled
 * exactly before one that was changed, and for each of the two, the same amount before another. */
#include <stdlib.h>
#include <string.h>

#include "ledger/reconcile/reconcile_links.h"
#include "ledger/reconcile/statement/reference.h"

/* A run of links. */
struct span {
    const struct heartbeat *first, *end;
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
    const struct heartbeat *a = left;
    const struct heartbeat *b = right;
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

static const struct heartbeat *first_from(const struct reconciliation *r, struct span span,
                                          int64_t amount)
{
    while (span.first < span.end) {
        const struct heartbeat *middle = span.first + (span.end - span.first) / 2;
        if (entry_at(r, middle->entry)->amount < amount) {
            span.first = middle + 1;
        } else {
            span.end = middle;
        }
    }
    return span.first;
}

static struct span with_same_amount(const struct reconciliation *r, struct span span,
                                    const struct statement_line *line)
{
    const struct heartbeat *first = first_from(r, span, line->amount);
    return (struct span){first,
                         in_our_currency(r, line) ? first_from(r, span, line->amount + 1) : first};
}

/* A line that spells any entry's reference exactly can mean no other reference. */
static bool may_mean(const struct reconciliation *r, const struct statement_line *line,
                     const struct heartbeat *link)
{
    return !line->known || (link->spelled < LINK_ROUNDED &&
                            strcmp(line_at(r, link->spelled)->reference, line->reference) == 0);
}

static void conclude(const struct reconciliation *r, struct statement_line *line,
                     const struct heartbeat *link, enum outcome outcome)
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
    const struct heartbeat *best, *rival;
    int merit;
};

static void offer(const struct reconciliation *r, struct choice *choice,
                  const struct heartbeat *link, int merit)
{
    if (choice->best == NULL || merit > choice->merit) {
        *choice = (struct choice){link, NULL, merit};
    } else if (merit == choice->merit && strcmp(entry_at(r, link->entry)->reference,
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
                             struct span links, struct fault *fault)
{
    struct choice choice = {0};
    links = with_same_amount(r, links, line);
    for (const struct heartbeat *link = links.first; link < links.end; link++) {
        const struct book_entry *entry = entry_at(r, link->entry);
        if (!entry->paired && may_mean(r, line, link)) {
            offer(r, &choice, link, entry->day == line->day);
        }
    }
    if (choice.best != NULL) {
        bool booked = entry_at(r, choice.best->entry)->booked;
        conclude(r, line, choice.best, booked ? OUTCOME_MATCHED : OUTCOME_NOT_YET_BOOKED);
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
                          struct span links, struct fault *fault)
{
    struct span same = with_same_amount(r, links, line);
    for (const struct heartbeat *link = same.first; link < same.end; link++) {
        if (may_mean(r, line, link)) {
            conclude(r, line, link, OUTCOME_DUPLICATED);
            return true;
        }
    }
    /* Neither all of the reference nor the amount: that is no evidence at all. */
    if (!line->known && reference_precision(line->reference) > 0) {
        return true;
    }
    struct choice choice = {0};
    for (const struct heartbeat *link = links.first; link < links.end; link++) {
        int merit = explains(r, line, entry_at(r, link->entry));
        if (merit > 0 && link->spelled != LINK_ROUNDED && may_mean(r, line, link)) {
            offer(r, &choice, link, merit);
        }
    }
    if (choice.best != NULL) {
        conclude(r, line, choice.best,
                 entry_at(r, choice.best->entry)->paired ? OUTCOME_DUPLICATED
                 : in_our_currency(r, line)              ? OUTCOME_DIFFERENT_AMOUNT
                                                         : OUTCOME_DIFFERENT_CURRENCY);
    }
    return is_clear(r, line, &choice, fault);
}

static bool run_round(const struct reconciliation *r, bool known,
                      bool (*pair)(const struct reconciliation *r, struct statement_line *line,
                                   struct span links, struct fault *fault),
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
                !pair(r, line, (struct span){link_at(r, first), link_at(r, end)}, fault)) {
                return false;
            }
        }
    }
    return true;
}

bool reconcile_pair(struct reconciliation *r, struct fault *fault)
{
    if (utarray_len(&r->links) > 0) {
        qsort_r(link_at(r, 0), utarray_len(&r->links), sizeof(struct heartbeat), compare_links, r);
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
