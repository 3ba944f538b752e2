#include "ops/cli/audit_command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/result.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/match_audit.h"
#include "ops/cli/audit_progress.h"
#include "ops/cli/audit_summary.h"

enum {
    FIRST_FINDINGS_MAX = 20
};

static const char END[] =
    "select now(), current_setting('default_transaction_read_only')::boolean"
    "       or pg_is_in_recovery() or not has_table_privilege('audits', 'insert')";

static const char RECORD[] =
    "insert into audits (started_at, transactions, matches, findings, first_findings)"
    " values ($1, $2, $3, $4, array(select json_array_elements_text($5)))";

struct run {
    struct keyring keys;
    json_t *saved_head;
    struct audit audit;
    struct chain_verify walk;
    struct audit_totals totals;
    struct progress progress;
    json_t *first_findings;
};

static void print_finding(void *context, const struct audit_finding *finding)
{
    struct run *run = context;
    progress_clear(&run->progress);
    printf("%s: %s [%s]\n", finding->subject, finding->detail, finding->check);
    if (json_array_size(run->first_findings) < FIRST_FINDINGS_MAX) {
        json_array_append_new(run->first_findings, json_sprintf("%s: %s [%s]", finding->subject,
                                                                finding->detail, finding->check));
    }
}

static void show_progress(void *context, const char *stage, int64_t done, int64_t total)
{
    struct run *run = context;
    progress_show(&run->progress, stage, done, total);
}

static bool load_head(struct run *run, const char *path, struct pg_error *error)
{
    run->saved_head = document_load(path, SEAL_HEAD_TYPE, error);
    if (run->saved_head == NULL) {
        return false;
    }
    enum signature_status status = document_verify(run->saved_head, &run->keys);
    pg_error_set(error, "the head in %s %s", path, signature_status_text(status));
    return status == SIGNATURE_VALID || (status == SIGNATURE_UNKNOWN_KEY && run->keys.count == 0);
}

static bool open_database(struct run *run, const char *url, struct pg_error *error)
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

static bool check_everything(struct run *run, struct pg_error *error)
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

static bool insert_record(const struct run *run, const char *started_at, struct pg_error *error)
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
static void record(const struct run *run)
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

static int report(const struct run *run)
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

int audit_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *head_path = arguments_option(arguments, "head");
    struct run run = {.progress = progress_start(), .first_findings = json_array()};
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
