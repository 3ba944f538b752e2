/* Pairs a statement's lines with the books' entries. It touches no file and no database. */
#pragma once

#include "ledger/reconcile/reconciliation.h"

enum {
    PAIRING_ADDED_LINES = 2 /* the totals of fees, which `lines` must have room for */
};

/* Gives each line its outcome, and each entry that it clears the provider's day. */
void pairing_run(struct reconciliation *r);
