/* Any file gives rows within their bounds, whose balances add up, or an error of one line. */
// Uses: ledger_statement
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/statement/statement.h"
#include "tests/fuzz/fuzz.h"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED(
        "date,ref,amount,ccy\n2026-03-02T10:00+01:00,a,25.00,USD\n31 Mar 26,\"b\"\"\",(1),\n"),
    FUZZ_SEED("sep=;\r\nMärz\r\nDatum;ID;Betrag\r\n13.03.2026;007;1.234,5-\r\nSumme;;1 €\r\n"),
    FUZZ_SEED("ref|type|amount\r1.23E+11|payout|1'000\rA|deposit|2e3\ra|cr|$5"),
    FUZZ_SEED("id\tdebit\tcredit\tdate\na\t5\t\t46112\n=\"01\"\t-\t0,5\t3/13/26 1:00 pm est\n"),
    FUZZ_SEED("Opening "
              "balance,1\nid,status,gross,fee,net,balance\na,paid,5,-1,4,5\nb,pending,2,,2,7\n,,7,-"
              "1,6\n"),
    FUZZ_SEED("psp reference,type,net debit,net "
              "credit,markup\n,balancetransfer,1\na,settled,,5,1\n,balancetransfer,4\n"),
    FUZZ_SEED("id,created,amount,amount refunded,refunded date\na,1774915200,5,2,20260401\n"),
    {0},
};

static void check(const struct statement *s)
{
    int64_t balance = s->opening;
    assert(s->reference_column_count > 0 && strpbrk(s->reading, "\n\r\x1b") == NULL);
    for (const struct statement_row *row = s->rows; row < s->rows + s->row_count; row++) {
        assert(row->amount != 0 && amount_valid(llabs(row->amount)) &&
               amount_valid(llabs(row->fee)));
        assert(row->line > 0 && strlen(row->currency) == 3 && row->label != NULL);
        assert(strspn(row->references[s->reference_column_count - 1], " ") == 0);
        balance += row->unsettled == NULL && strcmp(row->currency, "USD") == 0
                       ? row->amount - row->fee
                       : 0;
    }
    assert(!s->has_opening || !s->has_closing || balance == s->closing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct statement statement;
    struct statement_error error;
    if (statement_read((const char *)data, bytes, "USD", &(struct statement_options){0}, &statement,
                       &error)) {
        check(&statement);
    } else {
        assert(error.text[0] != '\0' && strpbrk(error.text, "\n\r\x1b") == NULL);
    }
    statement_free(&statement);
    return 0;
}
