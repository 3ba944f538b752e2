/* What only the whole file settles: which rows are totals, the signs of amounts and fees, and
 * whether nets and balances add up. */
#include <inttypes.h>

#include "ledger/money/amount.h"
#include "ledger/statement/reader.h"

#define FOR_EACH_ENTRY(r) for (struct entry *e = (r)->entries; e < (r)->entries + (r)->count; e++)

/* The text lasts to the end of the enclosing block. */
#define DECIMAL(amount, currency) decimal((char[CURRENCY_DECIMAL_SIZE]){0}, (amount), (currency))

static const char *decimal(char text[CURRENCY_DECIMAL_SIZE], int64_t amount, const char *currency)
{
    char digits[CURRENCY_DECIMAL_SIZE];
    (void)snprintf(digits, sizeof digits, "%" PRId64, amount);
    return currency_format(text, digits, currency_decimals(currency));
}

/* A row with no date, reference or type is a total if it is the sum of the rows above it: of all,
 * or of those since the last total. */
static void drop_totals(struct reader *r)
{
    struct sums {
        int64_t amount, fee, net;
    } sums[2] = {0};
    size_t kept = 0;
    FOR_EACH_ENTRY (r) {
        bool is_total = false;
        /* In a file without dates, a bare repeat of the only row may well be a payment. */
        bool doubtful = kept < 2 && r->header.columns[DATE] < 0 && !e->states && !*e->row.label &&
                        (r->header.references.count == 0 || !*e->row.references[0]);
        for (int i = 0; i < 2 && e->may_be_total && !doubtful; i++) {
            is_total |=
                (!e->has_gross || e->row.amount == sums[i].amount) &&
                (!e->has_net || e->net == sums[i].net) &&
                (e->row.fee == sums[i].fee || (e->row.fee == 0 && (e->has_gross || e->has_net)));
        }
        if (is_total) {
            sums[1] = (struct sums){0};
            r->statement->skipped_rows++;
            continue;
        }
        for (int i = 0; i < 2 && !e->states; i++) {
            sums[i] = (struct sums){sums[i].amount + e->row.amount, sums[i].fee + e->row.fee,
                                    sums[i].net + e->net};
        }
        r->entries[kept++] = *e;
    }
    r->count = kept;
}

static int direction_of(const struct reader *r, const char *type)
{
    const char *keyword = KEYWORD(type);
    int given =
        words_typed(r->options->in_types, keyword) - words_typed(r->options->out_types, keyword);
    const struct layout *own = r->header.layout->lists[OUT_TYPES] ? r->header.layout : r->any;
    int listed =
        !!words_rank(own->lists[IN_TYPES], keyword) - !!words_rank(own->lists[OUT_TYPES], keyword);
    int sign = (strcmp(type, "+") == 0) - (strcmp(type, "-") == 0);
    return sign ? sign : given ? given : listed;
}

static bool settle_signs(struct reader *r, bool *by_type)
{
    const int *columns = r->header.columns;
    bool any_minus = false;
    bool any_plain_debit = false;
    FOR_EACH_ENTRY (r) {
        any_minus |= e->direction && (e->has_gross ? e->row.amount : e->net) < 0;
        any_plain_debit |= e->is_debit && e->row.amount < 0;
    }
    bool sided = columns[DEBIT] >= 0 || columns[CREDIT] >= 0 || columns[NET_CREDIT] >= 0;
    *by_type =
        !sided && !any_minus && (columns[TYPE] >= 0 || columns[DIRECTION] >= 0) &&
        (r->header.layout->lists[OUT_TYPES] || r->options->in_types || r->options->out_types);
    r->signs = sided ? "by debit and credit" : *by_type ? "by type" : "as written";
    FOR_EACH_ENTRY (r) {
        /* Some write every debit with a minus. */
        int sign = e->is_debit && !any_plain_debit ? -1 : 1;
        if (*by_type && e->direction && (e->row.amount != 0 || e->net != 0)) {
            sign = direction_of(r, e->direction);
            if (sign == 0 && e->row.unsettled == NULL) {
                return statement_fail(
                    r->error, e->row.line,
                    "no amount has a minus, and the type %s does not say which way the money went; "
                    "list it in --in-types or --out-types, or give --type-column none",
                    QUOTE(e->direction));
            }
            e->net = sign < 0 ? -llabs(e->net) : e->net;
        }
        e->row.amount *= sign < 0 ? -1 : 1;
    }
    return true;
}

/* Whether a fee that is charged is written as positive (1) or negative (-1), or 0 if nothing shows.
 * A net shows it. Without one, it is the sign of all fees on money in, or else of all fees. */
static int find_fee_sign(const struct reader *r)
{
    bool seen[2][2] = {0}; /* by whether money came in, and by whether the fee is positive */
    FOR_EACH_ENTRY (r) {
        if (e->row.fee != 0 && e->has_gross && e->has_net &&
            llabs(e->row.amount - e->net) == llabs(e->row.fee)) {
            return e->row.amount - e->net == e->row.fee ? 1 : -1;
        }
        seen[(e->has_gross ? e->row.amount : e->net) > 0][e->row.fee > 0] |= e->row.fee != 0;
    }
    const bool *signs = seen[seen[1][0] || seen[1][1]];
    return signs[1] - signs[0];
}

static bool settle_fees(struct reader *r, bool unsigned_file)
{
    int sign = r->options->fee_sign == 0 ? find_fee_sign(r) : r->options->fee_sign == 1 ? 1 : -1;
    FOR_EACH_ENTRY (r) {
        struct statement_row *row = &e->row;
        int64_t written = row->fee;
        row->fee *= sign;
        if (e->has_gross && e->has_net) {
            int64_t fee = row->amount - e->net;
            if (r->header.fees.count > 0 && !row->unsettled &&
                (unsigned_file || sign == 0 ? llabs(fee) != llabs(written) : fee != row->fee)) {
                return statement_fail(r->error, row->line,
                                      "the gross of %s less the fee of %s is not the net of %s; if "
                                      "the fee is their difference, give --fee-column none",
                                      DECIMAL(row->amount, row->currency),
                                      DECIMAL(sign ? row->fee : written, row->currency),
                                      DECIMAL(e->net, row->currency));
            }
            row->fee = fee;
        } else if (written != 0 && sign == 0) {
            return statement_fail(r->error, row->line,
                                  "fees have both signs, and no net shows which is a charge; give "
                                  "--fee-sign positive or negative");
        } else if (e->has_net) {
            row->amount = e->net + row->fee;
        }
        if (!amount_valid(llabs(row->amount)) || !amount_valid(llabs(row->fee))) {
            return statement_fail(r->error, row->line, "the amount is too large");
        }
    }
    return true;
}

/* Follows the running balance down or up the file. Returns how many entries it got through. With
 * `apply` it records what it finds. */
static size_t follow_balance(struct reader *r, bool upwards, bool apply, int64_t *balance)
{
    bool known = false;
    *balance = 0;
    for (size_t i = 0; i < r->count; i++) {
        struct entry *e = &r->entries[upwards ? r->count - 1 - i : i];
        if (e->states || strcmp(e->row.currency, r->currency) != 0) {
            continue;
        }
        int64_t net = e->row.amount - e->row.fee;
        /* Whether a pending row moved the balance. For the first, "Balance Impact" tells. */
        bool shown = known ? e->balance == *balance + net
                           : r->header.layout != r->any && r->header.columns[DIRECTION] >= 0;
        bool moved = !e->row.unsettled || (e->is_pending && e->has_balance && shown);
        *balance += moved ? net : 0;
        if (e->has_balance && known && e->balance != *balance) {
            return i;
        }
        if (apply && moved) {
            e->row.unsettled = NULL;
        }
        if (e->has_balance && !known) {
            known = r->statement->has_opening = r->statement->has_closing = true;
            r->statement->opening = e->balance - *balance;
            *balance = e->balance;
        }
    }
    return r->count;
}

static bool settle_running_balance(struct reader *r)
{
    const struct entry *first = NULL;
    const struct entry *last = NULL;
    FOR_EACH_ENTRY (r) {
        last = e->row.time != TIME_NONE ? e : last;
        first = first != NULL ? first : last;
    }
    /* Some balances fit both ways, so the order of the dates goes first. */
    bool upwards = first != NULL && first->row.seconds > last->row.seconds;
    int64_t *balance = &r->statement->closing;
    size_t reached = follow_balance(r, upwards, false, balance);
    upwards ^= reached < r->count && follow_balance(r, !upwards, false, balance) > reached;
    reached = follow_balance(r, upwards, true, balance);
    if (reached == r->count) {
        return true;
    }
    const struct entry *e = &r->entries[upwards ? r->count - 1 - reached : reached];
    return statement_fail(r->error, e->row.line,
                          "the balance is %s, but the rows lead to %s; a row is missing or "
                          "changed, or else give --balance-column none",
                          DECIMAL(e->balance, r->currency), DECIMAL(*balance, r->currency));
}

/* Takes the balances that rows state, which must agree with the movements. */
static bool settle_stated_balances(struct reader *r)
{
    struct statement *s = r->statement;
    int64_t moved = 0;
    bool any_movement = false;
    bool carried = false;
    uint32_t line = 0;
    bool opened = false;
    FOR_EACH_ENTRY (r) {
        if (strcmp(e->row.currency, r->currency) != 0) {
            continue;
        }
        const char *label = KEYWORD(e->states == CARRY_TYPES ? e->row.label : "");
        bool brought = e->states == CARRY_TYPES && !carried && !words_rank("*next*", label) &&
                       (!any_movement || words_rank("*previous*", label));
        if (!e->states) {
            moved += e->row.unsettled ? 0 : e->row.amount - e->row.fee;
            any_movement = true;
            continue;
        }
        if ((e->states == OPENING || brought) && !opened) {
            opened = s->has_opening = true;
            s->opening = brought ? e->row.amount : e->balance;
        } else if (e->states != OPENING) {
            /* What one batch carries to the next in the same file cancels out. */
            s->closing =
                e->states == CARRY_TYPES ? (carried ? s->closing : 0) - e->row.amount : e->balance;
            s->has_closing = true;
            carried = e->states == CARRY_TYPES;
        }
        line = e->row.line;
    }
    s->closing = s->has_closing ? s->closing : 0;
    return !s->has_closing || !(s->has_opening || carried) || s->opening + moved == s->closing ||
           statement_fail(r->error, line,
                          "the opening balance of %s and the rows come to %s, but the closing "
                          "balance is %s; a row is missing or changed",
                          DECIMAL(s->opening, r->currency),
                          DECIMAL(s->opening + moved, r->currency),
                          DECIMAL(s->closing, r->currency));
}

bool sums_settle(struct reader *r)
{
    bool by_type = false;
    drop_totals(r);
    return settle_signs(r, &by_type) && settle_fees(r, by_type) && settle_running_balance(r) &&
           settle_stated_balances(r);
}
