/* `barricade ledger audit`. */
#include "ops/cli/commands.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "ledger/audit/audit.h"
#include "ledger/pg/result.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/match_audit.h"

/* The audit's progress on standard error: one live line on a terminal. Elsewhere it is a line every
 * few seconds, so a short run prints none. */

struct audit_progress {
    bool on_terminal;
    bool showing;
    uint64_t due_ns;
};

/* What `barricade ledger audit` prints after its findings. */

#define TERMINAL_EVERY_NS UINT64_C(100000000)
#define LOG_EVERY_NS UINT64_C(5000000000)

static struct audit_progress progress_start(void)
{
    bool on_terminal = isatty(STDERR_FILENO);
    return (struct audit_progress){on_terminal, false,
                                   on_terminal ? 0 : uv_hrtime() + LOG_EVERY_NS};
}

/* Takes the live line away, before anything else is printed. */
static void progress_clear(struct audit_progress *progress)
{
    if (progress->showing) {
        (void)fputs("\r\033[K", stderr);
        progress->showing = false;
    }
}

/* `total` is 0 where it is not known. */
static void progress_show(struct audit_progress *progress, const char *stage, int64_t done,
                          int64_t total)
{
    /* A stage without a count is heard of only once, and may then take long. */
    if (uv_hrtime() < progress->due_ns && !(progress->on_terminal && done == 0)) {
        return;
    }
    progress->due_ns = uv_hrtime() + (progress->on_terminal ? TERMINAL_EVERY_NS : LOG_EVERY_NS);
    progress_clear(progress);
    (void)fprintf(stderr, "Checking %s", stage);
    if (done > 0) {
        (void)fprintf(stderr, ": %" PRId64, done);
    }
    if (total > 0) {
        (void)fprintf(stderr, " of %" PRId64 " (%" PRId64 "%%)", total, done * 100 / total);
    }
    (void)fputs(progress->on_terminal ? "" : "\n", stderr);
    progress->showing = progress->on_terminal;
}

static void print_books(const struct audit_totals *totals)
{
    static const char *const LABELS[AUDIT_TOTAL_COUNT] = {
        [AUDIT_PLAY_MONEY] = "Play money",
        [AUDIT_CASH] = "Cash",
        [AUDIT_BANK] = "Bank",
        [AUDIT_OWED] = "Owed to us",
        [AUDIT_PROVIDER_FEES] = "Provider fees",
        [AUDIT_HOUSE] = "House paid",
        [AUDIT_WALLETS] = "In wallets",
        [AUDIT_ESCROW] = "In escrow",
        [AUDIT_SUSPENSE] = "In suspense",
        [AUDIT_WITHDRAWALS] = "Withdrawing",
        [AUDIT_EQUITY] = "Equity",
        [AUDIT_FEES] = "Fees",
    };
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
    for (int i = 0; i < AUDIT_TOTAL_COUNT; i++) {
        printf("%s%-14s%s\n", i == AUDIT_PLAY_MONEY || i == AUDIT_WALLETS ? "\n" : "", LABELS[i],
               totals->sums[i]);
    }
}

static void print_chain(const struct chain_verify *walk)
{
    printf("Replayed      %" PRId64 " match%s\n", walk->matches, walk->matches == 1 ? "" : "es");
    printf("Sealed        %" PRId64, walk->entries);
    if (walk->entries > 0) {
        printf(", at most %" PRId64 " s after posting\nLast hash     %s", walk->longest_wait_s,
               walk->tip_hash.hex);
    }
    printf("\nUnsealed      %" PRId64, walk->waiting);
    if (walk->waiting > 0) {
        printf(", waiting for up to %" PRId64 " s", walk->waiting_s);
    }
    if (walk->keys->count > 0) {
        printf("\nSigned        %" PRId64 "\n", walk->signed_entries);
    } else {
        printf("\nSigned        not checked\n");
    }
    if (walk->saved_head == NULL) {
        printf("Saved head    none given\n");
    } else {
        printf("Saved head    %s\n", walk->holds_saved_head ? "in the chain" : "not in the chain");
    }
}

static void audit_summary_print(const struct audit_totals *totals, const struct chain_verify *walk)
{
    int64_t findings = walk->audit->findings;
    printf("%s", findings > 0 ? "\n" : "");
    print_books(totals);
    printf("\n");
    print_chain(walk);
    printf("\n");
    if (walk->keys->count == 0) {
        printf("No key was given, so a rewritten chain would pass. Give --public-key.\n");
    }
    if (findings == 0) {
        printf("The books hold: all checks passed.\n");
    } else {
        printf("The books do not hold: %" PRId64 " finding%s.\n", findings,
               findings == 1 ? "" : "s");
    }
}

enum {
    FIRST_FINDINGS_MAX = 20
};

static const char END[] =
    "select now(), current_setting('default_transaction_read_only')::boolean"
    "       or pg_is_in_recovery() or not has_table_privilege('audits', 'insert')";

static const char RECORD[] =
    "insert into audits (started_at, transactions, matches, findings, first_findings)"
    " values ($1, $2, $3, $4, array(select json_array_elements_text($5)))";

struct audit_job {
    struct keyring keys;
    json_t *saved_head;
    struct audit audit;
    struct chain_verify walk;
    struct audit_totals totals;
    struct audit_progress progress;
    json_t *first_findings;
};

static void print_finding(void *context, const struct audit_finding *finding)
{
    struct audit_job *run = context;
    progress_clear(&run->progress);
    printf("%s: %s [%s]\n", finding->subject, finding->detail, finding->check);
    if (json_array_size(run->first_findings) < FIRST_FINDINGS_MAX) {
        json_array_append_new(run->first_findings, json_sprintf("%s: %s [%s]", finding->subject,
                                                                finding->detail, finding->check));
    }
}

static void show_progress(void *context, const char *stage, int64_t done, int64_t total)
{
    struct audit_job *run = context;
    progress_show(&run->progress, stage, done, total);
}

static bool load_head(struct audit_job *run, const char *path, struct pg_error *error)
{
    run->saved_head = document_load(path, SEAL_HEAD_TYPE, error);
    if (run->saved_head == NULL) {
        return false;
    }
    enum signature_status status = document_verify(run->saved_head, &run->keys);
    pg_error_set(error, "the head in %s %s", path, signature_status_text(status));
    return status == SIGNATURE_VALID || (status == SIGNATURE_UNKNOWN_KEY && run->keys.count == 0);
}

static bool open_database(struct audit_job *run, const char *url, struct pg_error *error)
{
    run->audit = (struct audit){
        pg_session_open_to_read(url, error), print_finding, show_progress, run, 0, 0};
    if (run->audit.connection == NULL && strstr(error->text, "hot standby") != NULL) {
        struct pg_error cause = *error;
        pg_error_set(error, "%s; to audit a replica, add target_session_attrs=any to the URL",
                     cause.text);
    }
    return run->audit.connection != NULL;
}

static bool check_everything(struct audit_job *run, struct pg_error *error)
{
    struct audit *audit = &run->audit;
    run->walk =
        (struct chain_verify){.audit = audit, .keys = &run->keys, .saved_head = run->saved_head};
    bool ran = audit_begin(audit, error) && audit_check(audit, audit_book_checks(), error) &&
               audit_check(audit, audit_match_checks(), error) &&
               audit_check(audit, audit_chain_checks(), error) &&
               audit_read_totals(audit, &run->totals, error) && chain_verify_run(&run->walk, error);
    progress_clear(&run->progress);
    return ran;
}

static bool insert_record(const struct audit_job *run, const char *started_at,
                          struct pg_error *error)
{
    char *findings = json_dumps(run->first_findings, JSON_COMPACT);
    const char *params[] = {started_at, PG_INT(run->totals.transactions), PG_INT(run->walk.matches),
                            PG_INT(run->audit.findings), findings};
    PGresult *done = pg_session_query(run->audit.connection, RECORD, params,
                                      (int)(sizeof params / sizeof params[0]), error);
    bool inserted = done != NULL;
    PQclear(done);
    free(findings);
    return inserted;
}

/* The status stands whether or not this works. */
static void record(const struct audit_job *run)
{
    struct pg_error error = {"the database is read-only to us"};
    PGresult *end = pg_session_query(run->audit.connection, END, NULL, 0, &error);
    if (end == NULL || pg_bool(end, 0, 1) ||
        !pg_session_run(run->audit.connection, "commit", &error) ||
        !insert_record(run, pg_text(end, 0, 0), &error)) {
        (void)fprintf(stderr, "barricade: this audit is not on record: %s\n", error.text);
    }
    PQclear(end);
}

static int report(const struct audit_job *run)
{
    audit_summary_print(&run->totals, &run->walk);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    record(run);
    if (!written) {
        (void)fprintf(stderr, "barricade: the audit's report could not be written\n");
        return AUDIT_EXIT_COULD_NOT_RUN;
    }
    return run->audit.findings == 0 ? AUDIT_EXIT_SOUND : AUDIT_EXIT_FINDINGS;
}

int audit_against(const struct settings *settings, const char *head_path)
{
    struct audit_job run = {.progress = progress_start(), .first_findings = json_array()};
    struct pg_error error;
    int code = AUDIT_EXIT_COULD_NOT_RUN;
    if (keyring_load(&run.keys, settings->signing_key, settings->public_key, &error) &&
        (head_path == NULL || load_head(&run, head_path, &error)) &&
        open_database(&run, settings->database_url, &error) && check_everything(&run, &error)) {
        code = report(&run);
    } else {
        (void)fprintf(stderr, "barricade: %s\n", error.text);
    }
    PQfinish(run.audit.connection);
    json_decref(run.first_findings);
    json_decref(run.saved_head);
    keyring_free(&run.keys);
    return code;
}

int audit_run(const struct settings *settings, const struct arguments *arguments)
{
    return audit_against(settings, arguments_option(arguments, "head"));
}
