#include "ops/cli/report_command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "ledger/books/period.h"
#include "ledger/pg/call.h"
#include "ledger/reports/report.h"
#include "lobby/accounts/staff.h"
#include "ops/cli/staff_command.h"

static const char *const FLAGS[REPORT_OPTION_COUNT] = {
    [REPORT_ACCOUNT] = "--account", [REPORT_FROM] = "--from",     [REPORT_TO] = "--to",
    [REPORT_AS_OF] = "--as-of",     [REPORT_PLAYER] = "--player",
};

static int fail(int code, const char *message)
{
    (void)fprintf(stderr, "barricade: %s\n", message);
    return code;
}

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
        return fail(EXIT_USAGE, problem.detail);
    }

    struct pg_error error;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    bool ok = connection != NULL && report_write(connection, &request, stdout, &error);
    PQfinish(connection);
    return ok ? EXIT_SUCCESS : fail(EXIT_FAILURE, error.text);
}

int export_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *text = arguments_option(arguments, "format");
    enum export_format format = EXPORT_CSV;
    if (text == NULL || !export_format_parse(text, &format)) {
        return fail(EXIT_USAGE, "--format must be hledger or csv");
    }
    struct pg_error error;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    bool ok = connection != NULL && export_write(connection, format, stdout, &error);
    PQfinish(connection);
    return ok ? EXIT_SUCCESS : fail(EXIT_FAILURE, error.text);
}

int close_run(const struct settings *settings, const struct arguments *arguments)
{
    struct period_close close = {
        .through = arguments_option(arguments, "through"),
        .reason = arguments_option(arguments, "reason"),
        .shell_user = staff_shell_user(),
    };
    int64_t day_ms = 0;
    if (close.through == NULL || !rfc3339_parse_date(close.through, &day_ms)) {
        return fail(EXIT_USAGE, "--through must be a UTC day, as 2026-01-31");
    }
    if (close.reason == NULL || !staff_reason_valid(close.reason)) {
        return fail(EXIT_USAGE, "--reason must say why, in one line of text");
    }

    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    PGresult *rows = connection != NULL ? period_close(connection, &close, &error) : NULL;
    PQfinish(connection);
    if (rows == NULL) {
        return fail(EXIT_FAILURE, error.text);
    }
    const char *refusal = action_read(rows).refusal;
    int code = EXIT_SUCCESS;
    if (refusal != NULL) {
        struct problem problem = problem_named(refusal);
        code = fail(EXIT_FAILURE, problem.detail);
    } else {
        printf("The books are closed through %s.\n", close.through);
    }
    PQclear(rows);
    return code;
}
