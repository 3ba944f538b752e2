/* Any file gives rows within their bounds or a fault of one line. Its rows agree with books that
 * are made from them. */
// Uses: ledger_reconcile
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/reconcile/reconcile.h"
#include "tests/fuzz/fuzz.h"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED(
        "date,ref,amount,ccy\n2026-03-02T10:00+01:00,a,25.00,USD\n31 Mar 26,\"b\"\"\",(1),\n"),
    FUZZ_SEED(
        "sep=;\r\nM\xe4rz\r\nDatum;ID;Betrag\r\n13.03.2026;007;1.234,5-\r\nSumme;;1 \x80\r\n"),
    FUZZ_SEED("ref|type|amount\r1.23E+11|payout|1'000\rA|deposit|2e3\ra|cr|$5"),
    FUZZ_SEED("id\tdebit\tcredit\tdate\na\t5\t\t46112\n=\"01\"\t-\t0,5\t3/13/26 1:00 pm est\n"),
    FUZZ_SEED("\xff\xfei\0d\0,\0a\0m\0t\0\n\0\x3d\xd8\x00\xde,\0\x12\x22"
              "5\0"),
    {0},
};

static void take_row(void *context, const struct statement_row *row)
{
    assert(strlen(row->reference) <= STATEMENT_REFERENCE_BYTES && strlen(row->currency) == 3);
    assert(amount_valid(llabs(row->amount)) && row->line > 0);
    assert(row->day == DAY_NONE || strlen(DAY_TEXT(row->day)) == DAY_TEXT_SIZE - 1);
    reconcile_add_line(context, row);
}

static void book_line(void *context, const struct finding *finding)
{
    const struct statement_line *line = finding->line;
    if (line != NULL && memcmp(line->currency, "USD", 3) == 0 && line->reference[0] != '\0') {
        struct book_entry entry = {line->reference, line->amount, .booked = true};
        reconcile_add_entry(context, &entry, NULL);
    }
}

static void check_difference(void *context, const struct finding *finding)
{
    (void)context;
    const struct statement_line *line = finding->line;
    assert(line != NULL && (memcmp(line->currency, "USD", 3) != 0 || line->reference[0] == '\0'));
}

static void check_against_own_books(struct reconciliation *r)
{
    struct fault fault;
    bool closed = reconcile_close_statement(r, 0, 0, &fault);
    assert(closed);
    reconcile_visit(r, OUTCOME_MISSING_FROM_BOOKS, book_line, r);
    if (reconcile_pair(r, &fault)) {
        for (enum finding_outcome outcome = 0; outcome < OUTCOME_MATCHED; outcome++) {
            reconcile_visit(r, outcome, check_difference, NULL);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    FILE *file = bytes > 0 ? fmemopen((void *)data, bytes, "r") : NULL;
    if (file == NULL) {
        return 0;
    }
    struct reconciliation r;
    struct statement_reading reading;
    struct fault fault;
    reconcile_init(&r, "USD");
    if (statement_read(file, &(struct statement_options){.currency = "USD"}, take_row, &r, &reading,
                       &fault)) {
        check_against_own_books(&r);
    } else {
        assert(fault.text[0] != '\0' && strpbrk(fault.text, "\n\r\x1b") == NULL);
    }
    reconcile_free(&r);
    fclose(file);
    return 0;
}
