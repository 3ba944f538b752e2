#include "ledger/reports/export.h"

#include <string.h>

#include "ledger/books/snapshot.h"
#include "ledger/money/currency.h"
#include "ledger/pg/call.h"

enum {
    ACCOUNT_WIDTH = 32,
    AMOUNT_WIDTH = 12,
    ASSERTIONS_PER_ENTRY = 100
};

/* The columns of transfers.sql and of balances.sql. */
enum {
    TRANSACTION,
    LINE,
    POSTED_AT,
    KIND,
    DEBIT,
    CREDIT,
    AMOUNT,
    CURRENCY,
    MATCH,
    CORRECTS,
    REFERENCE,
    MEMO,
    TRANSFER_COLUMN_COUNT,
};
enum {
    ACCOUNT,
    BALANCE,
    LAST_DAY
};

static const struct table_writer_column COLUMNS[TRANSFER_COLUMN_COUNT] = {
    [TRANSACTION] = {"transaction", TABLE_WRITER_TEXT},
    [LINE] = {"line", TABLE_WRITER_COUNT},
    [POSTED_AT] = {"posted_at", TABLE_WRITER_TEXT},
    [KIND] = {"kind", TABLE_WRITER_TEXT},
    [DEBIT] = {"debit", TABLE_WRITER_TEXT},
    [CREDIT] = {"credit", TABLE_WRITER_TEXT},
    [AMOUNT] = {"amount", TABLE_WRITER_MONEY},
    [CURRENCY] = {"currency", TABLE_WRITER_TEXT},
    [MATCH] = {"match", TABLE_WRITER_TEXT},
    [CORRECTS] = {"corrects", TABLE_WRITER_TEXT},
    [REFERENCE] = {"reference", TABLE_WRITER_TEXT},
    [MEMO] = {"memo", TABLE_WRITER_TEXT},
};

static const struct snapshot_query TRANSFERS = {.name = "transfers"};
static const struct snapshot_query BALANCES = {.name = "balances"};

struct journal {
    FILE *out;
    const char *currency;
    int decimals;
    char transaction[sizeof "t_" + PG_INT_SIZE]; /* the one whose postings are being written */
    size_t assertions;
};

bool export_format_parse(const char *text, enum export_format *format)
{
    *format = strcmp(text, "csv") == 0 ? EXPORT_CSV : EXPORT_HLEDGER;
    return *format == EXPORT_CSV || strcmp(text, "hledger") == 0;
}

/* The point is written even without decimals, or hledger would have to guess what one means. */
static void declare_commodity(const struct journal *journal)
{
    (void)fprintf(journal->out,
                  "; The books of Barricade. Days are UTC. A whole export ends with a line that "
                  "says so.\n\ncommodity 1000.%.*s %s\n\n",
                  journal->decimals, "0000", journal->currency);
}

static bool declare_account(void *context, const char *const cells[])
{
    const struct journal *journal = context;
    return fprintf(journal->out, "account %s\n", cells[ACCOUNT]) > 0;
}

/* Percent-encodes `special` and all but printable ASCII, which is all that hledger can read
 * outside a UTF-8 locale. */
static void write_encoded(FILE *out, const char *text, const char *special)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at < ' ' || *at > '~' || *at == '%' || strchr(special, *at) != NULL) {
            (void)fprintf(out, "%%%02X", *at);
        } else {
            (void)putc_unlocked(*at, out);
        }
    }
}

/* Nothing in the value may end the tag, begin another or read as a date. */
static void write_tag(FILE *out, const char *name, const char *value)
{
    if (value != NULL) {
        (void)fprintf(out, "    ; %s: ", name);
        write_encoded(out, value, " ,:;[]");
        (void)fputc('\n', out);
    }
}

static void write_heading(FILE *out, const char *const cells[])
{
    (void)fprintf(out, "\n%.*s (%s) %s", (int)strcspn(cells[POSTED_AT], "T"), cells[POSTED_AT],
                  cells[TRANSACTION], cells[KIND]);
    if (cells[MEMO] != NULL) {
        /* A semicolon would begin a comment, in which hledger looks for tags. */
        (void)fputs(" | ", out);
        write_encoded(out, cells[MEMO], ";");
    }
    (void)fputc('\n', out);
    write_tag(out, "match", cells[MATCH]);
    write_tag(out, "corrects", cells[CORRECTS]);
    write_tag(out, "reference", cells[REFERENCE]);
}

static void write_posting(const struct journal *journal, const char *account, const char *amount)
{
    (void)fprintf(journal->out, "    %-*s  %*s %s\n", ACCOUNT_WIDTH, account, AMOUNT_WIDTH, amount,
                  journal->currency);
}

/* Both amounts are written: hledger would fill a blank one with whatever balances. */
static bool write_transfer(void *context, const char *const cells[])
{
    struct journal *journal = context;
    if (strcmp(journal->transaction, cells[TRANSACTION]) != 0) {
        (void)snprintf(journal->transaction, sizeof journal->transaction, "%s", cells[TRANSACTION]);
        write_heading(journal->out, cells);
    }
    char negated[1 + CURRENCY_DECIMAL_SIZE] = "-";
    const char *amount = currency_spell(negated + 1, cells[AMOUNT], journal->decimals);
    write_posting(journal, cells[DEBIT], amount);
    write_posting(journal, cells[CREDIT], negated);
    return ferror(journal->out) == 0;
}

static bool assert_balance(void *context, const char *const cells[])
{
    struct journal *journal = context;
    if (journal->assertions++ % ASSERTIONS_PER_ENTRY == 0) {
        (void)fprintf(journal->out, "\n%s balances\n", cells[LAST_DAY]);
    }
    char balance[CURRENCY_DECIMAL_SIZE];
    (void)fprintf(journal->out, "    %-*s  0 %s = %s %s\n", ACCOUNT_WIDTH, cells[ACCOUNT],
                  journal->currency, currency_spell(balance, cells[BALANCE], journal->decimals),
                  journal->currency);
    return ferror(journal->out) == 0;
}

static bool write_journal(struct snapshot *snapshot, FILE *out)
{
    struct journal journal = {out, snapshot->currency,
                              .decimals = currency_decimals(snapshot->currency)};
    declare_commodity(&journal);
    if (!snapshot_read(snapshot, BALANCES, declare_account, &journal) ||
        !snapshot_read(snapshot, TRANSFERS, write_transfer, &journal) ||
        !snapshot_read(snapshot, BALANCES, assert_balance, &journal)) {
        return false;
    }
    (void)fprintf(out, "\n; End of the export: %zu balances asserted.\n", journal.assertions);
    return snapshot_flush(snapshot, out);
}

bool export_write(PGconn *connection, enum export_format format, FILE *out, struct pg_error *error)
{
    struct snapshot snapshot;
    if (!snapshot_take(&snapshot, connection, error)) {
        return false;
    }
    if (format == EXPORT_HLEDGER) {
        return write_journal(&snapshot, out);
    }
    struct table_writer sheet = {out, TABLE_WRITER_CSV, .columns = COLUMNS,
                                 .column_count = TRANSFER_COLUMN_COUNT};
    return snapshot_fill(&snapshot, TRANSFERS, sheet);
}
