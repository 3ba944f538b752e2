/* Writes a reconciliation's findings, its proof of the balance, and the postings that it suggests.
 */
#pragma once

#include "ledger/reconcile/reconcile.h"
#include "ledger/reconcile/reconciliation.h"

struct balance_proof {
    /* The provider's balance before the period, as the books and earlier statements give it. */
    int64_t opening;
    int64_t movements; /* the period's rows, less their fees */
    int64_t cash;      /* in the books, at the end of the period */
    int64_t timing;    /* what the provider then had on top, by timing differences */
    bool has_stated_opening, has_stated_closing;
    int64_t stated_opening, stated_closing;
};

struct reconcile_report {
    const struct reconcile_request *request;
    const struct reconciliation *reconciliation;
    struct balance_proof proof;
    bool recorded;
};

int64_t reconcile_report_differences(const struct reconcile_report *report);

bool reconcile_report_write(const struct reconcile_report *report);
