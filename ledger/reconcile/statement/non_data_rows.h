/* Rows below the header that are not payments. */
#pragma once

#include "ledger/reconcile/statement/layout.h"

/* A labelled total or balance, a note, or the header again. */
bool non_data_rows_row(const struct layout *layout, const struct record *record);

/* Whether it is a row such as ",,EUR,text", if it stands right under the header. */
bool non_data_rows_units_row(const struct layout *layout, const struct record *record);
