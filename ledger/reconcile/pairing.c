/* The surer rule always comes first, and each takes only what the ones before it left:
 *
 *     a reference and an amount -> a reference and a sum -> an amount alone, for a posting by hand
 *     -> a posting and its reversal -> the fees in total -> an amount in another period
 *     -> a reference alone, which is a difference */
#include "ledger/reconcile/pairing.h"

#include "engine/base/memory.h"
#include "ledger/reconcile/references.h"

enum {
    /* How far apart the two sides usually date one movement, at most. */
    LAG_DAYS = 7
};

struct pairing {
    const struct reconciliation *r;
    struct statement_line **by_amount; /* the lines that were open when the rule began */
    size_t open_count;
};

static bool is_open(const struct reconciliation *r, const struct statement_line *line)
{
    return line->outcome == OUTCOME_MISSING_FROM_BOOKS && line_counts(r, line);
}

static bool is_cleared_elsewhere(const struct reconciliation *r, const struct book_entry *entry)
{
    return period_side(r, entry->provider_day) != 0;
}

/* Another period's statement has it beyond doubt. Any other record gives way to this statement. */
static bool is_taken(const struct reconciliation *r, const struct book_entry *entry)
{
    return is_cleared_elsewhere(r, entry) &&
           (entry->provider_day <= r->closed_through ||
            (period_side(r, entry->day) != 0 && abs(entry->provider_day - entry->day) <= LAG_DAYS));
}

static bool may_pair(const struct reconciliation *r, const struct statement_line *line,
                     const struct book_entry *entry)
{
    return !entry->paired && (!is_taken(r, entry) || period_side(r, line->day) != 0);
}

static int32_t day_in_period(const struct reconciliation *r, const struct book_entry *entry)
{
    int32_t day = entry_provider_day(entry);
    return day < r->from ? r->from : day > r->to ? r->to : day;
}

static void clear(const struct reconciliation *r, struct book_entry *entry, int32_t day)
{
    if (entry_is_booked(entry) && !is_taken(r, entry)) {
        entry->provider_day = day != DAY_NONE ? day : day_in_period(r, entry);
    }
    entry->paired = true;
    entry->cleared = entry_is_booked(entry);
}

static void attach(struct statement_line *line, struct book_entry *entry,
                   enum finding_outcome outcome)
{
    line->entry = entry;
    line->booked = entry_is_booked(entry) && !entry->has_line ? entry->amount : 0;
    line->outcome = outcome;
    entry->paired = entry->has_line = true;
}

static void match(const struct reconciliation *r, struct statement_line *line,
                  struct book_entry *entry)
{
    clear(r, entry, line->day);
    attach(line, entry,
           !entry_is_booked(entry)     ? OUTCOME_NOT_YET_BOOKED
           : entry_is_timing(r, entry) ? OUTCOME_TIMING
                                       : OUTCOME_MATCHED);
}

static int distance(const struct statement_line *line, const struct book_entry *entry)
{
    return line->day != DAY_NONE ? abs(line->day - entry_provider_day(entry)) : 0;
}

static bool spells(const struct reference_key *key, const struct book_entry *entry)
{
    return strcmp(key->text, entry->reference) == 0 || strcmp(key->text, entry->alias) == 0;
}

static void match_reference(const struct reconciliation *r, struct book_entry *entry, bool exactly)
{
    const struct reference_key *best = NULL;
    const struct reference_key *key = NULL;
    for (uint32_t n = 0; (key = references_key(r, entry, n)) != NULL; n++) {
        const struct statement_line *line = &r->lines[key->line];
        if (is_open(r, line) && line->row->amount == entry->amount && may_pair(r, line, entry) &&
            (!exactly || spells(key, entry)) &&
            (best == NULL || distance(line, entry) < distance(&r->lines[best->line], entry))) {
            best = key;
        }
    }
    if (best != NULL) {
        struct statement_line *line = &r->lines[best->line];
        line->reference = best->text;
        line->respelled = !exactly;
        match(r, line, entry);
    }
}

static void match_exact(const struct pairing *pairing, struct book_entry *entry)
{
    match_reference(pairing->r, entry, true);
}

static void match_respelled(const struct pairing *pairing, struct book_entry *entry)
{
    match_reference(pairing->r, entry, false);
}

/* Several lines of the period for one entry: a dispute that was won in parts. */
static void match_parts(const struct pairing *pairing, struct book_entry *entry)
{
    const struct reconciliation *r = pairing->r;
    int64_t sum = 0;
    for (int pass = 0; pass < 2 && entry_is_booked(entry) && !is_taken(r, entry); pass++) {
        uint32_t previous = UINT32_MAX;
        const struct reference_key *key = NULL;
        for (uint32_t n = 0; (key = references_key(r, entry, n)) != NULL; n++) {
            struct statement_line *line = &r->lines[key->line];
            if (key->line == previous || !is_open(r, line) || period_side(r, line->day) != 0 ||
                (line->row->amount < 0) != (entry->amount < 0)) {
                continue;
            }
            previous = key->line;
            if (pass == 0) {
                sum += line->row->amount;
            } else if (sum == entry->amount) {
                match(r, line, entry);
            }
        }
    }
}

/* The open line that an entry may be a part of, or NULL. */
static struct statement_line *line_of_part(const struct reconciliation *r,
                                           const struct book_entry *entry)
{
    bool may_be_part = entry->source == ENTRY_BY_HAND ||
                       (entry->source == ENTRY_EVENT && entry_is_expected(r, entry));
    const struct reference_key *key = NULL;
    for (uint32_t n = 0; may_be_part && (key = references_key(r, entry, n)) != NULL; n++) {
        if (is_open(r, &r->lines[key->line]) && may_pair(r, &r->lines[key->line], entry)) {
            return &r->lines[key->line];
        }
    }
    return NULL;
}

/* Several entries for one line: a posting and its correction. */
static void match_sums(const struct reconciliation *r)
{
    int64_t *sums = memory_zeroed(r->line_count + 1, sizeof *sums);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < entry_count(r); i++) {
            struct book_entry *entry = entry_at(r, i);
            const struct statement_line *line = line_of_part(r, entry);
            if (line != NULL && pass == 0) {
                sums[line - r->lines] += entry->amount;
            } else if (line != NULL && sums[line - r->lines] == line->row->amount) {
                clear(r, entry, line->day);
            }
        }
    }
    for (size_t i = 0; i < r->line_count; i++) {
        if (sums[i] == r->lines[i].row->amount) {
            r->lines[i].outcome = OUTCOME_MATCHED;
        }
    }
    free(sums);
}

/* Whether no reference could tell that the two are one. */
static bool may_go_by_amount(const struct statement_line *line, const struct book_entry *entry)
{
    enum row_kind kind = line->row->kind;
    if (entry->source == ENTRY_EVENT) {
        return kind == ROW_TRANSFER;
    }
    if (kind == ROW_FEE || (kind == ROW_TRANSFER && entry->is_fee)) {
        return kind == ROW_FEE && entry->is_fee;
    }
    return !line->has_reference || *entry->reference == '\0';
}

/* A posting may be made long after its row. But one from long before it, which no statement has
 * cleared, is as likely to be that month's own. */
static bool may_go_by_day(const struct reconciliation *r, const struct statement_line *line,
                          const struct book_entry *entry)
{
    if (is_cleared_elsewhere(r, entry)) {
        return line->day == entry->provider_day;
    }
    int32_t day = line->day != DAY_NONE ? line->day : r->to;
    return entry_is_expected(r, entry) || !entry_is_booked(entry) ||
           abs(day - entry->day) <= LAG_DAYS || (period_side(r, day) == 0 && entry->day > r->to);
}

static void match_amount(const struct pairing *pairing, struct book_entry *entry)
{
    /* A withdrawal's outcome may come without a reference of the provider's. */
    if (entry->source != ENTRY_BY_HAND && entry->source != ENTRY_PROPOSAL &&
        !(entry->source == ENTRY_EVENT && strcmp(entry->reference, entry->alias) == 0)) {
        return;
    }
    size_t first = 0;
    for (size_t end = pairing->open_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (pairing->by_amount[middle]->row->amount < entry->amount) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    struct statement_line *best = NULL;
    for (size_t i = first;
         i < pairing->open_count && pairing->by_amount[i]->row->amount == entry->amount; i++) {
        struct statement_line *line = pairing->by_amount[i];
        if (is_open(pairing->r, line) && may_go_by_amount(line, entry) &&
            may_go_by_day(pairing->r, line, entry) &&
            (best == NULL || distance(line, entry) < distance(best, entry))) {
            best = line;
        }
    }
    if (best != NULL) {
        match(pairing->r, best, entry);
    }
}

static void match_amount_in_period(const struct pairing *pairing, struct book_entry *entry)
{
    if (entry_is_expected(pairing->r, entry)) {
        match_amount(pairing, entry);
    }
}

static int compare_ids(const void *id, const void *entry)
{
    const struct book_entry *other = entry;
    int64_t wanted = *(const int64_t *)id;
    return entry_is_booked(other) ? (wanted > other->id) - (wanted < other->id) : -1;
}

/* Neither ever reached the provider. */
static void cancel_reversal(const struct pairing *pairing, struct book_entry *reversal)
{
    const struct reconciliation *r = pairing->r;
    struct book_entry *reversed = reversal->source == ENTRY_BY_HAND && reversal->corrects != 0
                                      ? bsearch(&reversal->corrects, r->entries.d, entry_count(r),
                                                sizeof *reversal, compare_ids)
                                      : NULL;
    if (reversed != NULL && !reversed->paired && reversed->amount == -reversal->amount &&
        !is_cleared_elsewhere(r, reversed) && !is_cleared_elsewhere(r, reversal) &&
        (entry_is_expected(r, reversed) ||
         (entry_is_expected(r, reversal) && reversed->was_missing))) {
        clear(r, reversal, entry_provider_day(reversed));
        clear(r, reversed, entry_provider_day(reversed));
    }
}

static void add_fee_line(struct reconciliation *r, struct statement_row *row, int64_t amount,
                         const char *label)
{
    *row = (struct statement_row){.kind = ROW_FEE, .amount = amount, .label = label};
    memcpy(row->currency, r->currency, sizeof row->currency);
    r->lines[r->line_count] = (struct statement_line){
        .row = row, .reference = "", .day = DAY_NONE, .outcome = OUTCOME_MISSING_FROM_BOOKS};
    r->line_count += amount != 0;
}

static bool is_fee_line(const struct reconciliation *r, const struct statement_line *line)
{
    return is_open(r, line) && line->row->kind == ROW_FEE && period_side(r, line->day) == 0;
}

static bool is_loose_fee(const struct book_entry *entry)
{
    return !entry->paired && entry->is_fee && entry_is_booked(entry);
}

static void add_column_fees(struct reconciliation *r)
{
    int64_t fees = 0;
    for (size_t i = 0; i < r->line_count; i++) {
        const struct statement_line *line = &r->lines[i];
        fees += line_counts(r, line) && period_side(r, line->day) == 0 ? line->row->fee : 0;
    }
    add_fee_line(r, &r->column_fees, -fees, "the fees on the period's rows");
}

/* Finance may book fees one by one or in any sums, so what is left of them is compared in total. */
static void match_fee_totals(struct reconciliation *r)
{
    int64_t stated = 0;
    int64_t booked = 0;
    bool any_stated = false;
    bool any_booked = false;
    for (size_t i = 0; i < r->line_count; i++) {
        if (is_fee_line(r, &r->lines[i])) {
            stated += r->lines[i].row->amount;
            any_stated = true;
        }
    }
    for (size_t i = 0; i < entry_count(r); i++) {
        const struct book_entry *entry = entry_at(r, i);
        bool expected = entry_is_expected(r, entry);
        booked += is_loose_fee(entry) && expected ? entry->amount : 0;
        any_booked |= is_loose_fee(entry) && (expected || entry->amount == stated);
    }
    if (!any_booked || (!any_stated && booked != 0)) {
        return;
    }
    for (size_t i = 0; i < entry_count(r); i++) {
        if (is_loose_fee(entry_at(r, i)) && entry_is_expected(r, entry_at(r, i))) {
            clear(r, entry_at(r, i), DAY_NONE);
        }
    }
    for (size_t i = 0; i < r->line_count; i++) {
        if (is_fee_line(r, &r->lines[i])) {
            r->lines[i].outcome = OUTCOME_MATCHED;
        }
    }
    add_fee_line(r, &r->unbooked_fees, stated - booked,
                 "the period's fees, less those in the books");
}

/* How well an entry of another amount explains a line, or 0 if it does not. */
static int explains(const struct reconciliation *r, const struct statement_line *line,
                    const struct book_entry *entry)
{
    bool same_way = (entry->amount < 0) == (line->row->amount < 0);
    if (entry->source == ENTRY_PROPOSAL || line->row->kind == ROW_FEE) {
        return 0;
    }
    if (!may_pair(r, line, entry)) {
        return same_way && line->row->unsettled == NULL ? 1 : 0;
    }
    if (line->row->unsettled != NULL) {
        return same_way && entry_is_booked(entry) && !is_cleared_elsewhere(r, entry) ? 3 : 0;
    }
    /* Money that comes back in a later period is a new event, not the old one with a bad sign. */
    return same_way ? 3 : entry_is_expected(r, entry) ? 2 : 0;
}

static void explain_lines(const struct reconciliation *r)
{
    for (int score = 3; score > 0; score--) {
        for (size_t i = 0; i < entry_count(r); i++) {
            struct book_entry *entry = entry_at(r, i);
            const struct reference_key *key = NULL;
            for (uint32_t n = 0; (key = references_key(r, entry, n)) != NULL; n++) {
                struct statement_line *line = &r->lines[key->line];
                if ((line->outcome != OUTCOME_MISSING_FROM_BOOKS &&
                     line->outcome != OUTCOME_MOVED_NOTHING) ||
                    explains(r, line, entry) != score) {
                    continue;
                }
                line->reference = key->text;
                if (score == 1) {
                    line->entry = entry;
                    line->outcome = OUTCOME_DUPLICATED;
                } else {
                    attach(line, entry,
                           line->row->unsettled != NULL ? OUTCOME_MISSING_FROM_STATEMENT
                           : line_counts(r, line)       ? OUTCOME_DIFFERENT_AMOUNT
                                                        : OUTCOME_DIFFERENT_CURRENCY);
                }
            }
        }
    }
}

static int compare_amounts(const void *left, const void *right)
{
    const struct statement_line *a = *(struct statement_line *const *)left;
    const struct statement_line *b = *(struct statement_line *const *)right;
    int order = (a->row->amount > b->row->amount) - (a->row->amount < b->row->amount);
    return order != 0 ? order : (a > b) - (a < b);
}

/* The period's own entries go first, and what is not booked last. Among equals the newest does,
 * since it may be a posting made again, and the older one reversed. */
static void apply(const struct reconciliation *r,
                  void (*rule)(const struct pairing *pairing, struct book_entry *entry))
{
    struct pairing pairing = {r, memory_zeroed(r->line_count + 1, sizeof(struct statement_line *)),
                              0};
    for (size_t i = 0;
         i < r->line_count && (rule == match_amount || rule == match_amount_in_period); i++) {
        pairing.by_amount[pairing.open_count] = &r->lines[i];
        pairing.open_count += is_open(r, &r->lines[i]);
    }
    qsort(pairing.by_amount, pairing.open_count, sizeof(struct statement_line *), compare_amounts);
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = entry_count(r); i-- > 0;) {
            struct book_entry *entry = entry_at(r, i);
            int its_rank = !entry_is_booked(entry) ? 2 : entry_is_expected(r, entry) ? 0 : 1;
            if (!entry->paired && its_rank == rank) {
                rule(&pairing, entry);
            }
        }
    }
    free(pairing.by_amount);
}

void pairing_run(struct reconciliation *r)
{
    add_column_fees(r);
    apply(r, match_exact);
    apply(r, match_respelled);
    apply(r, match_parts);
    match_sums(r);
    apply(r, match_amount_in_period);
    apply(r, cancel_reversal);
    match_fee_totals(r);
    apply(r, match_amount);
    explain_lines(r);
}
