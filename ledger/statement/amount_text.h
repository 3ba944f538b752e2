/* Amounts and currencies as people write them. */
#pragma once

#include "ledger/statement/statement.h"

struct amount_notation {
    enum decimal_mark mark; /* the only one allowed, if it is known */
    /* For "1,234" alone: a bit for each mark that the file's other amounts show. */
    unsigned marks_seen;
    bool minor_units;
};

/* A bit for each enum decimal_mark with which `text` is an amount: 0 if it is none. */
unsigned amount_text_marks(const char *text);

/* The code of the currency that `text` names, such as "eur" or "$", or that an amount has beside
 * it. A sign that several share means `likely`, if it can. False if it names none. */
bool amount_text_currency(const char *text, const char *likely, char code[4]);

bool amount_text_read(const char *text, const char *currency,
                      const struct amount_notation *notation, uint32_t line, int64_t *amount,
                      struct statement_error *error);
