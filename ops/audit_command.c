#include "ops/audit_command.h"

#include <inttypes.h>
#include <stdio.h>

#include "ledger/books/audit.h"
#include "lobby/audit/checks.h"

static void print_finding(void *context, const struct audit_finding *finding)
{
    fprintf(context, "%s: %s [%s]\n", finding->subject, finding->detail, finding->check);
}

static void print_totals(const struct audit_totals *totals)
{
    if (totals->currency[0] == '\0') {
        printf("Currency      none yet\n");
    } else {
        printf("Currency      %s, %s money, in minor units\n", totals->currency,
               totals->sandbox ? "play" : "real");
    }
    printf("Wallets       %" PRId64 "\n", totals->wallets);
    printf("Pots          %" PRId64 " (%" PRId64 " open)\n", totals->pots, totals->open_pots);
    printf("Transactions  %" PRId64 "\n", totals->transactions);
    printf("Transfers     %" PRId64 "\n", totals->transfers);
    printf("Issued        %s\n", totals->issued);
    printf("In wallets    %s\n", totals->in_wallets);
    printf("In escrow     %s\n", totals->in_escrow);
    printf("Fees          %s\n", totals->fees);
}

static void print_summary(const struct audit *audit, const struct audit_totals *totals)
{
    if (audit->findings == 0) {
        print_totals(totals);
        printf("\nThe books hold: all %d checks passed.\n", audit->checks);
    } else {
        printf("\n");
        print_totals(totals);
        printf("\nThe books do not hold: %" PRId64 " finding%s.\n", audit->findings,
               audit->findings == 1 ? "" : "s");
    }
}

int audit_run(const struct settings *settings)
{
    struct pg_error error;
    struct audit_totals totals;
    struct audit audit = {
        .connection = pg_session_open(settings->database_url, &error),
        .report = print_finding,
        .context = stdout,
    };
    bool ran = audit.connection != NULL && audit_begin(&audit, &error) &&
               audit_check(&audit, audit_book_checks(), &error) &&
               audit_check(&audit, audit_match_checks(), &error) &&
               audit_total(&audit, &totals, &error);
    PQfinish(audit.connection);
    if (!ran) {
        fprintf(stderr, "barricade: %s\n", error.text);
        return AUDIT_EXIT_COULD_NOT_RUN;
    }

    print_summary(&audit, &totals);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "barricade: the audit's report could not be written\n");
        return AUDIT_EXIT_COULD_NOT_RUN;
    }
    return audit.findings == 0 ? AUDIT_EXIT_SOUND : AUDIT_EXIT_FINDINGS;
}
