/* Pairs a provider's statement with the books, by reference. It touches no file and no database:
 *
 *     reconcile_add_line...  reconcile_close_statement  reconcile_add_entry...  reconcile_pair
 *
 * It holds the statement, and only those entries that are in the period or that a line names. */
#pragma once

#include <obstack.h>
#include <utarray.h>

#include "ledger/reconcile/statement/statement.h"

enum {
    /* A reference that has lost digits is looked for only this near the period. */
    RECONCILE_MARGIN_DAYS = 7
};

/* In the order of the report. */
enum finding_outcome {
    OUTCOME_DIFFERENT_AMOUNT,
    OUTCOME_DIFFERENT_CURRENCY,
    OUTCOME_DUPLICATED,
    OUTCOME_MISSING_FROM_BOOKS,
    OUTCOME_MISSING_FROM_STATEMENT,
    OUTCOME_NOT_YET_BOOKED,
    /* From here on, not differences. */
    OUTCOME_PENDING,
    OUTCOME_MATCHED,
    OUTCOME_COUNT,
};

enum entry_kind {
    ENTRY_DEPOSIT,
    ENTRY_CHARGEBACK,
    ENTRY_REVERSAL,
    ENTRY_WITHDRAWAL,
    ENTRY_MANUAL,
};

/* Money that moved at the provider, or is on record as about to. */
struct book_entry {
    const char *reference;
    int64_t amount; /* negative is money out */
    /* Of its transaction if it is booked, or else of its withdrawal, or else 0. */
    int64_t id;
    int32_t day;
    uint8_t kind; /* enum entry_kind */
    bool booked;
    bool paired;
};

/* How well a line's reference spells an entry's. */
enum likeness {
    LIKENESS_EXACT,
    LIKENESS_RESPELLED, /* in letter case or leading zeros */
    LIKENESS_ROUNDED,   /* it has lost digits */
};

struct statement_line {
    const char *reference;
    int64_t amount;
    uint32_t number;
    int32_t day;
    uint32_t entry; /* its index plus one, or 0 */
    char currency[CURRENCY_CODE_SIZE - 1];
    unsigned outcome : 4;  /* enum finding_outcome */
    unsigned likeness : 2; /* enum likeness */
    unsigned known : 1;    /* the books have exactly this spelling */
};

struct reconciliation {
    char currency[CURRENCY_CODE_SIZE];
    int32_t from, to;            /* the period, inclusive */
    int32_t first_day, last_day; /* of the statement, or DAY_NONE */
    unsigned precisions;         /* a bit for each reference_precision among the lines */
    UT_array lines, entries, links;
    struct obstack references;
};

/* One row of the report. Either side may be NULL. */
struct finding {
    enum finding_outcome outcome;
    const struct statement_line *line;
    const struct book_entry *entry;
};

void reconcile_init(struct reconciliation *reconciliation, const char *currency);
void reconcile_free(struct reconciliation *reconciliation);

void reconcile_add_line(struct reconciliation *reconciliation, const struct statement_row *row);

/* An end that is DAY_NONE comes from the statement's dates. Fails if that leaves no period. */
bool reconcile_close_statement(struct reconciliation *reconciliation, int32_t from, int32_t to,
                               struct fault *fault);

/* `alias` is another reference that the provider may know it by, or NULL. Both are copied. */
void reconcile_add_entry(struct reconciliation *reconciliation, const struct book_entry *entry,
                         const char *alias);

/* Fails if a changed reference fits several entries equally well. */
bool reconcile_pair(struct reconciliation *reconciliation, struct fault *fault);

/* Visits the findings of one outcome: by line, and then those without a line as they were added. */
void reconcile_visit(const struct reconciliation *reconciliation, enum finding_outcome outcome,
                     void (*visit)(void *context, const struct finding *finding), void *context);
