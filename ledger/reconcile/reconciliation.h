/* A provider's statement beside the books, for one period. Days are UTC, and count from 1970.
 *
 * Each movement has two days: the books' and the provider's. Where they fall on different sides of
 * the period's first or last day, it is a timing difference. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <utarray.h>

#include "ledger/statement/statement.h"

#undef utarray_oom
#define utarray_oom() abort()

enum {
    DAY_SECONDS = 86400,
    DAY_TEXT_SIZE = 24,
};

static inline const char *day_text(char text[DAY_TEXT_SIZE], int32_t day)
{
    time_t seconds = (time_t)day * DAY_SECONDS;
    struct tm time;
    (void)strftime(text, DAY_TEXT_SIZE, "%F", gmtime_r(&seconds, &time));
    return text;
}

/* As 2026-03-31. The text lasts to the end of the enclosing block. */
#define DAY_TEXT(day) day_text((char[DAY_TEXT_SIZE]){0}, (day))

/* In the order of the report. */
enum finding_outcome {
    OUTCOME_DIFFERENT_AMOUNT,
    OUTCOME_DIFFERENT_CURRENCY,
    OUTCOME_DUPLICATED,
    OUTCOME_MISSING_FROM_BOOKS,
    OUTCOME_MISSING_FROM_STATEMENT,
    OUTCOME_NOT_YET_BOOKED,
    /* From here on, not differences. */
    OUTCOME_TIMING,
    OUTCOME_PENDING,
    OUTCOME_MOVED_NOTHING,
    OUTCOME_OTHER_PERIOD,
    OUTCOME_MATCHED,
    OUTCOME_COUNT,
};

/* As reconcile_entries.sql gives them. */
enum entry_source {
    ENTRY_EVENT,    /* booked for the provider's event */
    ENTRY_BY_HAND,  /* booked for a proposal */
    ENTRY_WAITING,  /* a chargeback or a refund whose deposit has not come */
    ENTRY_ORDER,    /* a withdrawal of unknown outcome */
    ENTRY_PROPOSAL, /* that waits for approval */
};

/* Where a reference stands in the index: from `first` up to `end`. */
struct reference_range {
    uint32_t first, end;
};

/* Cash that the books moved, or that is on record as about to move. */
struct book_entry {
    char *reference; /* "" if it has none */
    char *alias;     /* our id of a withdrawal, or "" */
    char *kind;
    int64_t amount; /* negative is money out */
    int64_t id;     /* of its transaction, withdrawal or proposal, or 0 */
    int64_t corrects;
    int32_t day;
    int32_t requested_day;           /* of a paid withdrawal, or DAY_NONE */
    int32_t provider_day;            /* by this statement or an earlier one, or DAY_NONE */
    struct reference_range named[2]; /* by its reference, and by its alias */
    enum entry_source source;
    bool is_fee;
    bool is_frozen;   /* a period was closed on its provider_day */
    bool was_missing; /* from the statement for its day */
    bool paired;      /* with a line, with the fees, or with its own reversal */
    bool cleared;     /* paired, and not as a difference */
    bool has_line;
};

/* A row of the statement, or a total of its fees, which has no line number. */
struct statement_line {
    const struct statement_row *row;
    const char *reference; /* the one to show */
    const char *doubt;     /* why it is not to be proposed, or NULL */
    struct book_entry *entry;
    int64_t booked; /* by the entries that it is paired with */
    int32_t day;    /* or DAY_NONE, which is in the period */
    enum finding_outcome outcome;
    bool has_reference; /* in the likeliest column */
    bool names_event;   /* a reference of its is that of a player's payment */
    bool respelled;
};

struct reference_key {
    const char *text;
    uint32_t line;
    uint16_t column;
};

struct reconciliation {
    char currency[sizeof "USD"];
    int32_t from, to; /* inclusive */
    int32_t today, closed_through;
    bool splits_fees; /* it cuts through a period that may have booked one total for them */

    struct statement statement;
    struct statement_line *lines;
    size_t line_count;
    struct statement_row column_fees, unbooked_fees;
    struct reference_key *keys;
    uint32_t key_count;

    /* Those that this period or this statement bears on, in the order of their ids. */
    UT_array entries;
    /* What the others come to, all of them before the period on both sides. */
    int64_t earlier_cash;
};

static inline struct book_entry *entry_at(const struct reconciliation *r, size_t index)
{
    return (struct book_entry *)(void *)r->entries.d + index;
}

static inline size_t entry_count(const struct reconciliation *r)
{
    return utarray_len(&r->entries);
}

static inline bool entry_is_booked(const struct book_entry *entry)
{
    return entry->source <= ENTRY_BY_HAND;
}

/* A withdrawal's outcome may come without a reference of the provider's. */
static inline bool entry_is_bare_payout(const struct book_entry *entry)
{
    return entry->source == ENTRY_EVENT && strcmp(entry->reference, entry->alias) == 0;
}

/* As far as is known. */
static inline int32_t entry_provider_day(const struct book_entry *entry)
{
    return entry->provider_day != DAY_NONE ? entry->provider_day : entry->day;
}

/* -1 before the period, 0 in it, and 1 after it. */
static inline int period_side(const struct reconciliation *r, int32_t day)
{
    return day == DAY_NONE ? 0 : (day > r->to) - (day < r->from);
}

static inline bool entry_is_timing(const struct reconciliation *r, const struct book_entry *entry)
{
    return entry_is_booked(entry) &&
           period_side(r, entry->day) != period_side(r, entry_provider_day(entry));
}

/* Whether the statement should have it. */
static inline bool entry_is_expected(const struct reconciliation *r, const struct book_entry *entry)
{
    return entry->source <= ENTRY_WAITING && period_side(r, entry_provider_day(entry)) == 0;
}

/* Whether it changed the provider's balance in our currency. */
static inline bool line_counts(const struct reconciliation *r, const struct statement_line *line)
{
    return line->row->unsettled == NULL && strcmp(line->row->currency, r->currency) == 0;
}
