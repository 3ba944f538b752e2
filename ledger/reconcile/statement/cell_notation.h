/* How one file spells numbers and dates. "1,234" and "01/02/2026" can each be read two ways, so
 * every cell is surveyed first, and those that can be read only one way settle the others. */
#pragma once

#include "ledger/reconcile/statement/amount_parse.h"
#include "ledger/reconcile/statement/date_parse.h"
#include "ledger/reconcile/statement/fault.h"

/* Each is a set of bits, by enum decimal_mark or enum date_order. Start with zeros. */
struct notation {
    unsigned marks_given, orders_given; /* by the user, which rules out the others */
    unsigned marks_seen, orders_seen;
};

/* Returns the number's sign, and 0 if it is not one. */
int notation_survey_figure(struct notation *notation, const char *cell);
void notation_survey_day(struct notation *notation, const char *cell);

bool notation_is_day(const char *cell);

bool notation_read_amount(const struct notation *notation, const char *cell, uint32_t line,
                          struct amount_cell *parsed, struct fault *fault);
bool notation_read_day(const struct notation *notation, const char *cell, uint32_t line,
                       int32_t *day, struct fault *fault);
