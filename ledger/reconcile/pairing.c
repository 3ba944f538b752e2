/* The surer rule always comes first, and each takes only what the ones before it left:
 *
 *     a reference and an amount -> a reference and a sum -> an amount alone, for a posting by hand
 *     -> a posting with its corrections -> the fees in total -> an amount in another period
 *     -> a reference alone, which is a difference */
#include "ledger/reconcile/pairing.h"

#include "engine/base/memory.h"
#include "ledger/reconcile/references.h"

enum {
    /* How far apart the two sides usually date one movement, at most. */
    LAG_DAYS = 7
};

/* Open lines that no rule by amount can tell apart. They are taken in order. */
struct line_group {
    const struct statement_line *sample;
    struct statement_line **next, **end;
};

struct pairing {
    const struct reconciliation *r;
    struct statement_line **open;
    struct line_group *groups; /* by amount */
    size_t group_count;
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
           (entry->is_frozen ||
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

static void match_parts_on_side(const struct reconciliation *r, struct book_entry *entry, int side)
{
    int64_t sum = 0;
    for (int pass = 0; pass < 2; pass++) {
        uint32_t previous = UINT32_MAX;
        const struct reference_key *key = NULL;
        for (uint32_t n = 0; (key = references_key(r, entry, n)) != NULL; n++) {
            struct statement_line *line = &r->lines[key->line];
            if (key->line == previous || !is_open(r, line) || period_side(r, line->day) != side ||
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

/* Several lines of one period for one entry: a dispute that was won in parts. */
static void match_parts(const struct pairing *pairing, struct book_entry *entry)
{
    for (int side = -1; side <= 1 && entry_is_booked(entry) && !entry->paired; side++) {
        if (side != 0 || !is_taken(pairing->r, entry)) {
            match_parts_on_side(pairing->r, entry, side);
        }
    }
}

/* The open line that an entry may be a part of, or NULL. */
static struct statement_line *line_of_part(const struct reconciliation *r,
                                           const struct book_entry *entry)
{
    const struct reference_key *key = NULL;
    for (uint32_t n = 0; entry_is_booked(entry) && (key = references_key(r, entry, n)) != NULL;
         n++) {
        struct statement_line *line = &r->lines[key->line];
        if (is_open(r, line) && may_pair(r, line, entry) &&
            (entry->source == ENTRY_BY_HAND || entry_is_expected(r, entry) ||
             (line->day != DAY_NONE && distance(line, entry) <= LAG_DAYS))) {
            return line;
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
    if (entry->source != ENTRY_BY_HAND && entry->source != ENTRY_PROPOSAL) {
        return kind == ROW_TRANSFER && entry_is_bare_payout(entry);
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
    /* With a day to spare for the provider's time zone. */
    return entry->requested_day <= day + 1 &&
           (entry_is_expected(r, entry) || !entry_is_booked(entry) || entry->day >= day - LAG_DAYS);
}

/* The first group of that amount or more. */
static struct line_group *first_group(const struct pairing *pairing, int64_t amount)
{
    size_t first = 0;
    for (size_t end = pairing->group_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (pairing->groups[middle].sample->row->amount < amount) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return &pairing->groups[first];
}

static bool has_amount(const struct line_group *group, int64_t amount)
{
    return group->sample != NULL && group->sample->row->amount == amount;
}

/* The least goes first. A withdrawal takes the earliest line that it is likely to be, which leaves
 * the later ones to those that were requested later. */
static int misfit(const struct statement_line *line, const struct book_entry *entry)
{
    if (!entry_is_bare_payout(entry) || line->day == DAY_NONE) {
        return distance(line, entry);
    }
    return abs(line->day - (entry->day - LAG_DAYS));
}

/* Takes the best line that the entry may be if it comes to `amount`, or returns NULL. */
static struct statement_line *take_line(const struct pairing *pairing,
                                        const struct book_entry *entry, int64_t amount)
{
    struct line_group *best = NULL;
    for (struct line_group *group = first_group(pairing, amount); has_amount(group, amount);
         group++) {
        const struct statement_line *line = group->sample;
        if (group->next < group->end && may_go_by_amount(line, entry) &&
            may_go_by_day(pairing->r, line, entry) &&
            (best == NULL || misfit(line, entry) < misfit(best->sample, entry))) {
            best = group;
        }
    }
    return best != NULL ? *best->next++ : NULL;
}

static void match_amount(const struct pairing *pairing, struct book_entry *entry)
{
    struct statement_line *line = take_line(pairing, entry, entry->amount);
    if (line != NULL) {
        match(pairing->r, line, entry);
    }
}

static void match_amount_as_recorded(const struct pairing *pairing, struct book_entry *entry)
{
    if (is_cleared_elsewhere(pairing->r, entry)) {
        match_amount(pairing, entry);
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

/* An unpaired entry, with the unpaired postings that correct it or its corrections. */
struct corrected {
    struct book_entry *original; /* NULL for an entry that is in no such set */
    int64_t net;                 /* this and the next are kept with the original */
    bool has_correction, is_expected;
};

static struct corrected *gather_corrections(const struct reconciliation *r)
{
    struct corrected *sets = memory_zeroed(entry_count(r) + 1, sizeof *sets);
    for (size_t i = 0; i < entry_count(r) && entry_is_booked(entry_at(r, i)); i++) {
        struct book_entry *entry = entry_at(r, i);
        if (entry->paired) {
            continue;
        }
        const struct book_entry *target =
            entry->source == ENTRY_BY_HAND
                ? bsearch(&entry->corrects, r->entries.d, i, sizeof *entry, compare_ids)
                : NULL;
        bool joins = target != NULL && !target->paired &&
                     (target->provider_day == entry->provider_day ||
                      (!is_cleared_elsewhere(r, target) && !is_cleared_elsewhere(r, entry)));
        sets[i].original = joins ? sets[target - entry_at(r, 0)].original : entry;
        struct corrected *set = &sets[sets[i].original - entry_at(r, 0)];
        set->net += entry->amount;
        set->has_correction |= joins;
        set->is_expected |= entry_is_expected(r, entry);
    }
    return sets;
}

/* They go by what they come to. If that is nothing, none of them ever reached the provider. */
static void match_corrected(const struct pairing *pairing)
{
    const struct reconciliation *r = pairing->r;
    struct corrected *sets = gather_corrections(r);
    for (size_t i = 0; i < entry_count(r); i++) {
        struct book_entry *entry = entry_at(r, i);
        const struct corrected *set = &sets[i];
        struct statement_line *line =
            set->has_correction ? take_line(pairing, entry, set->net) : NULL;
        if (line != NULL) {
            line->outcome = OUTCOME_MATCHED;
            clear(r, entry, line->day);
        } else if (set->has_correction && set->net == 0 && set->is_expected &&
                   (entry_is_expected(r, entry) || entry->was_missing)) {
            clear(r, entry, entry_provider_day(entry));
        } else if (set->original != NULL && set->original->paired) {
            clear(r, entry, set->original->provider_day);
        }
    }
    free(sets);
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

/* Its own period accounts for it, perhaps in a total that this statement cannot show. */
static void set_aside_other_fees(const struct reconciliation *r)
{
    for (struct statement_line *line = r->lines; line < r->lines + r->line_count; line++) {
        if (is_open(r, line) && line->row->kind == ROW_FEE && period_side(r, line->day) != 0) {
            line->outcome = OUTCOME_OTHER_PERIOD;
        }
    }
}

/* Whether an unpaired entry of its amount may be the line, though no rule could say so. */
static bool may_be_line(const struct reconciliation *r, const struct statement_line *line,
                        const struct book_entry *entry)
{
    if (entry->source >= ENTRY_ORDER || entry_is_expected(r, entry)) {
        return true;
    }
    return entry->provider_day == DAY_NONE &&
           (entry->source == ENTRY_BY_HAND
                ? entry->day > r->to
                : entry_is_bare_payout(entry) && distance(line, entry) <= LAG_DAYS);
}

static void doubt_transfers(const struct pairing *pairing, struct book_entry *entry)
{
    for (struct line_group *group = first_group(pairing, entry->amount);
         has_amount(group, entry->amount); group++) {
        while (group->next < group->end && group->sample->row->kind == ROW_TRANSFER &&
               may_be_line(pairing->r, group->sample, entry)) {
            (*group->next++)->doubt = "a withdrawal, posting or proposal of this amount may be it";
        }
    }
}

/* A proposal must not book a player's money as ours, nor anything twice. */
static void doubt_lines(const struct reconciliation *r)
{
    const char *of_fees =
        r->splits_fees ? "a period that overlaps this one may have booked it in a total" : NULL;
    for (size_t i = 0; i < entry_count(r); i++) {
        const struct book_entry *entry = entry_at(r, i);
        if (entry->source == ENTRY_PROPOSAL && entry->is_fee && !entry->paired) {
            of_fees = "other fees wait for approval, and may include it";
        }
        const struct reference_key *key = NULL;
        for (uint32_t n = 0;
             entry->source == ENTRY_EVENT && (key = references_key(r, entry, n)) != NULL; n++) {
            r->lines[key->line].names_event = true;
        }
    }
    for (struct statement_line *line = r->lines; line < r->lines + r->line_count; line++) {
        if (is_open(r, line) && line->row->kind == ROW_FEE) {
            line->doubt = of_fees;
        } else if (is_open(r, line) && line->row->kind == ROW_TRANSFER && line->names_event) {
            line->doubt = "its reference is that of a player's payment";
        }
    }
}

static int compare_likeness(const struct statement_line *a, const struct statement_line *b)
{
    const int64_t differences[] = {a->row->amount - b->row->amount, (int64_t)a->day - b->day,
                                   (int)a->row->kind - (int)b->row->kind,
                                   a->has_reference - b->has_reference};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

static int compare_lines(const void *left, const void *right)
{
    const struct statement_line *a = *(struct statement_line *const *)left;
    const struct statement_line *b = *(struct statement_line *const *)right;
    int order = compare_likeness(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

/* Before rules by amount, if any other rule has changed which lines are open. */
static void group_lines(struct pairing *pairing)
{
    const struct reconciliation *r = pairing->r;
    size_t count = 0;
    for (size_t i = 0; i < r->line_count; i++) {
        if (is_open(r, &r->lines[i])) {
            pairing->open[count++] = &r->lines[i];
        }
    }
    qsort(pairing->open, count, sizeof(struct statement_line *), compare_lines);
    free(pairing->groups);
    pairing->groups =
        memory_zeroed(count + 1, sizeof *pairing->groups); /* ends with an empty one */
    pairing->group_count = 0;
    for (struct statement_line **line = pairing->open; line < pairing->open + count; line++) {
        if (line == pairing->open || compare_likeness(line[-1], *line) != 0) {
            pairing->groups[pairing->group_count++] = (struct line_group){*line, line, line};
        }
        pairing->groups[pairing->group_count - 1].end++;
    }
}

/* The period's own entries go first, and what is not booked last. Among equals the newest does,
 * since it may be a posting made again, and the older one reversed. */
static void apply(const struct pairing *pairing,
                  void (*rule)(const struct pairing *pairing, struct book_entry *entry))
{
    const struct reconciliation *r = pairing->r;
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = entry_count(r); i-- > 0;) {
            struct book_entry *entry = entry_at(r, i);
            int its_rank = !entry_is_booked(entry) ? 2 : entry_is_expected(r, entry) ? 0 : 1;
            if (!entry->paired && its_rank == rank) {
                rule(pairing, entry);
            }
        }
    }
}

void pairing_run(struct reconciliation *r)
{
    struct pairing pairing = {.r = r,
                              .open = memory_zeroed(r->line_count + PAIRING_ADDED_LINES,
                                                    sizeof(struct statement_line *))};
    add_column_fees(r);
    apply(&pairing, match_exact);
    apply(&pairing, match_respelled);
    apply(&pairing, match_parts);
    match_sums(r);
    set_aside_other_fees(r);

    group_lines(&pairing);
    apply(&pairing, match_amount_as_recorded);
    apply(&pairing, match_amount_in_period);
    match_corrected(&pairing);
    match_fee_totals(r);

    group_lines(&pairing);
    apply(&pairing, match_amount);
    explain_lines(r);

    group_lines(&pairing);
    apply(&pairing, doubt_transfers);
    doubt_lines(r);
    free(pairing.groups);
    free(pairing.open);
}
