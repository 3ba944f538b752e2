/* `barricade report`, and `ledger export` and `close`. */
#include "ops/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "engine/base/text.h"
#include "ledger/books/period.h"
#include "ledger/pg/call.h"
#include "ledger/reports/report.h"
#include "lobby/accounts/staff.h"

static const char *const FLAGS[REPORT_OPTION_COUNT] = {
    [REPORT_ACCOUNT] = "--account", [REPORT_FROM] = "--from",     [REPORT_TO] = "--to",
    [REPORT_AS_OF] = "--as-of",     [REPORT_PLAYER] = "--player",
};

static int list_reports(void)
{
    (void)fprintf(stderr, "barricade: there is no such report. These are, with their options:\n");
    for (const struct book_report *report = report_list(); report->name != NULL; report++) {
        (void)fprintf(stderr, "  %s", report->name);
        for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
            if (report->takes[option]) {
                (void)fprintf(stderr, " %s", FLAGS[option]);
            }
        }
        (void)fputc('\n', stderr);
    }
    return EXIT_USAGE;
}

int report_run(const struct settings *settings, const struct arguments *arguments)
{
    struct report_request request = {.report = report_named(arguments->operand),
                                     .format = TABLE_WRITER_TABLE};
    if (request.report == NULL) {
        return list_reports();
    }
    struct report_input input = {arguments_option(arguments, "format"), .names = FLAGS};
    for (int option = 0; option < REPORT_OPTION_COUNT; option++) {
        input.values[option] = arguments_option(arguments, FLAGS[option] + strlen("--"));
    }
    struct problem problem;
    if (!report_input_read(&input, &request, &problem)) {
        return command_fail(EXIT_USAGE, problem.detail);
    }

    struct pg_error error;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    bool ok = connection != NULL && report_write(connection, &request, stdout, &error);
    PQfinish(connection);
    return ok ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, error.text);
}

int export_run(const struct settings *settings, const struct arguments *arguments)
{
    const struct report_input input = {
        arguments_option(arguments, "format"),
        .values = {[REPORT_FROM] = arguments_option(arguments, "from"),
                   [REPORT_TO] = arguments_option(arguments, "to")},
        .names = FLAGS};
    struct export_request request;
    struct problem problem;
    if (!export_input_read(&input, &request, &problem)) {
        return command_fail(EXIT_USAGE, problem.detail);
    }
    struct pg_error error;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    bool ok = connection != NULL && export_write(connection, &request, stdout, &error);
    PQfinish(connection);
    return ok ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, error.text);
}

static bool show_checks(PGconn *connection, const char *through, struct pg_error *error)
{
    PGresult *rows = period_checks(connection, through, error);
    for (int row = 0; row < PQntuples(rows); row++) {
        printf("%-10s  %-3s  ", pg_text(rows, row, 0), pg_bool(rows, row, 1) ? "yes" : "NO");
        text_print(stdout, pg_text(rows, row, 2), ' ');
        putchar('\n');
    }
    bool shown = rows != NULL;
    PQclear(rows);
    return fflush(stdout) == 0 && shown;
}

static int close_checked(PGconn *connection, const struct period_close *close)
{
    struct pg_error error = {"the checks could not be shown"};
    if (!show_checks(connection, close->through, &error)) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    if (close->reason == NULL) {
        return command_fail(EXIT_USAGE, "nothing was closed; to close, give a --reason");
    }
    PGresult *rows = period_close(connection, close, &error);
    if (rows == NULL) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    const char *refusal = action_read(rows).refusal;
    int code = EXIT_SUCCESS;
    if (refusal == NULL) {
        printf("The books are closed through %s.\n", close->through);
    } else if (strcmp(refusal, "checks_failed") == 0) {
        code = command_fail(EXIT_FAILURE, "nothing was closed; put that right, or say with "
                                          "--override why the period closes all the same");
    } else {
        struct problem problem = problem_named(refusal);
        code = command_fail(EXIT_FAILURE, problem.detail);
    }
    PQclear(rows);
    return code;
}

int close_run(const struct settings *settings, const struct arguments *arguments)
{
    struct period_close close = {
        .through = arguments_option(arguments, "through"),
        .reason = arguments_option(arguments, "reason"),
        .override = arguments_option(arguments, "override"),
        .shell_user = staff_shell_user(),
    };
    int64_t day_ms = 0;
    if (close.through == NULL || !rfc3339_parse_date(close.through, &day_ms)) {
        return command_fail(EXIT_USAGE, "--through must be a UTC day, as 2026-01-31");
    }
    if (close.reason != NULL && !staff_reason_valid(close.reason)) {
        return command_fail(EXIT_USAGE, "--reason must say why, in one line of text");
    }
    if (close.override != NULL && !staff_reason_valid(close.override)) {
        return command_fail(EXIT_USAGE, "--override must say why, in one line of text");
    }
    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    int code = connection != NULL ? close_checked(connection, &close)
                                  : command_fail(EXIT_FAILURE, error.text);
    PQfinish(connection);
    return code;
}
