/* A reconciliation for people and for programs: the findings, differences first, then a summary. */
#pragma once

#include "ledger/reconcile/reconcile.h"
#include "ledger/reports/table_writer.h"

struct reconcile_report {
    const struct reconciliation *reconciliation;
    const struct statement_reading *reading;
    bool from_given, to_given;
    bool with_matched;
    enum table_writer_format format;
    FILE *out;
    FILE *aside; /* for the summary, if `out` has CSV */
};

/* False if `out` failed. */
bool reconcile_report_write(const struct reconcile_report *report, uint64_t *differences);
