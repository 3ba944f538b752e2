/* The index of a statement's references, and the choice of the columns that hold them. */
#pragma once

#include "ledger/reconcile/reconciliation.h"

void references_index(struct reconciliation *r);

/* Finds the keys that spell its reference or alias, but for letter case and a number's leading
 * zeros. False if there are none. */
bool references_link(const struct reconciliation *r, struct book_entry *entry);

/* Those keys, from 0, and then NULL. */
const struct reference_key *references_key(const struct reconciliation *r,
                                           const struct book_entry *entry, uint32_t n);

/* Whether a line has its long number with the last digits lost. */
bool references_seem_shortened(const struct reconciliation *r, const struct book_entry *entry);

/* Once the entries are linked. Drops the keys of other columns, or fails if the books do not show
 * which those are. */
bool references_choose_columns(struct reconciliation *r, struct statement_error *error);

/* Once paired. Fails if a line is unpaired because a spreadsheet rounded its reference. */
bool references_check_whole(const struct reconciliation *r, struct statement_error *error);
