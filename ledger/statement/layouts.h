/* What providers call their columns, types and statuses. Lists are as words_rank() takes them. */
#pragma once

#include "ledger/statement/statement.h"

struct layout {
    const char *name;
    const char *signature; /* titles that the header must all have */
    /* Likeliest first. NULL takes those of ANY_LAYOUT, and "" means that there is no such column.
     * Every column that matches is a reference, or a part of the fee. */
    const char *titles[COLUMN_USE_COUNT];
    const char *fee_types, *transfer_types; /* besides those of ANY_LAYOUT */
    const char *memo_types;                 /* move no money */
    const char *carry_types;                /* bring a balance from one batch to the next */
    const char *settled_statuses;           /* besides the common ones */
    enum date_order order;
    bool by_type; /* its amounts may all lack a sign */
};

extern const struct layout LAYOUTS[]; /* the last has no name */
extern const struct layout ANY_LAYOUT;

extern const char TOTAL_FEE_TITLES[];
extern const char IN_TYPES[], OUT_TYPES[];
extern const char SETTLED_STATUSES[], RETURNED_STATUSES[], PENDING_STATUSES[], FAILED_STATUSES[];
extern const char TOTAL_LABELS[], TOTAL_STARTS[], OPENING_LABELS[], CLOSING_LABELS[];
