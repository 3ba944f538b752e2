/* Dates, times and zones as people write them. */
#pragma once

#include "ledger/statement/statement.h"

struct time_notation {
    enum date_order order; /* the only one allowed, if it is known */
    /* For "01/02/2026" alone: a bit for each order that the file's other dates show. */
    unsigned orders_seen;
    bool zone_given; /* so that a zone which is not known is no error */
};

/* A bit for each enum date_order in which `text` is a date: 0 if it is none. */
unsigned time_text_orders(const char *text);

/* Sets the row's `time` and `seconds`. `clock` and `zone` are for what `text` lacks, and may be "".
 */
bool time_text_read(const char *text, const char *clock, const char *zone,
                    const struct time_notation *notation, struct statement_row *row,
                    struct statement_error *error);
