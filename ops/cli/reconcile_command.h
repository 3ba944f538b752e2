/* `barricade ledger reconcile`. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

#define RECONCILE_OPTIONS                                                                          \
    "from", "to", "format", "show", "reference-column", "amount-column", "debit-column",           \
        "credit-column", "type-column", "currency-column", "date-column", "units", "decimal-mark", \
        "date-order", "in-types", "out-types"

#define RECONCILE_USAGE                                                                          \
    "FILE|-\n"                                                                                   \
    "    [--from YYYY-MM-DD] [--to YYYY-MM-DD] [--format table|csv|json] [--show "               \
    "differences|all]\n"                                                                         \
    "    [--FIELD-column TITLE|NUMBER|none], where FIELD is reference, amount, debit, credit,\n" \
    "        type, currency or date\n"                                                           \
    "    [--units decimal|minor] [--decimal-mark point|comma] [--date-order dmy|mdy|ymd]\n"      \
    "    [--in-types WORD,...] [--out-types WORD,...] "

/* Returns 0 if the statement agrees with the books, 1 if it differs, and 2 if it could not tell. */
int reconcile_command_run(const struct settings *settings, const struct arguments *arguments);
