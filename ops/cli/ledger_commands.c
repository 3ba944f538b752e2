/* `barricade report`, and `ledger export`, `close` and `reconcile`. */
#include "ops/cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/json/report_input.h"
#include "api/json/rfc3339.h"
#include "ledger/books/period.h"
#include "ledger/pg/call.h"
#include "ledger/reconcile/reconcile_books.h"
#include "ledger/reconcile/reconcile_report.h"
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

int close_run(const struct settings *settings, const struct arguments *arguments)
{
    struct period_close close = {
        .through = arguments_option(arguments, "through"),
        .reason = arguments_option(arguments, "reason"),
        .shell_user = staff_shell_user(),
    };
    int64_t day_ms = 0;
    if (close.through == NULL || !rfc3339_parse_date(close.through, &day_ms)) {
        return command_fail(EXIT_USAGE, "--through must be a UTC day, as 2026-01-31");
    }
    if (close.reason == NULL || !staff_reason_valid(close.reason)) {
        return command_fail(EXIT_USAGE, "--reason must say why, in one line of text");
    }

    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    PGresult *rows = connection != NULL ? period_close(connection, &close, &error) : NULL;
    PQfinish(connection);
    if (rows == NULL) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    const char *refusal = action_read(rows).refusal;
    int code = EXIT_SUCCESS;
    if (refusal != NULL) {
        struct problem problem = problem_named(refusal);
        code = command_fail(EXIT_FAILURE, problem.detail);
    } else {
        printf("The books are closed through %s.\n", close.through);
    }
    PQclear(rows);
    return code;
}

enum {
    EXIT_AGREES = 0,
    EXIT_DIFFERS = 1,
    EXIT_COULD_NOT_RUN = 2,
    OPTION_NAME_SIZE = 32,
};

struct reconcile_request {
    const char *path;
    struct statement_options options;
    int32_t from, to;
    enum table_writer_format format;
    bool with_matched;
};

static bool complain(const char *subject, const char *message)
{
    (void)fprintf(stderr, "barricade: %s%s%s\n", subject != NULL ? subject : "",
                  subject != NULL ? ": " : "", message);
    return false;
}

/* Sets `*choice` to the value's position among `words`, or to -1 if the option is not given. */
static bool read_choice(const struct arguments *arguments, const char *name, const char *words,
                        int *choice, struct fault *fault)
{
    const char *value = arguments_option(arguments, name);
    char folded[TEXT_FOLDED_SIZE];
    text_fold(folded, value != NULL ? value : "");
    *choice = text_rank(words, folded);
    return value == NULL || *choice >= 0 ||
           fault_set(fault, 0, "--%s must be one of: %s", name, words);
}

static bool read_day(const struct arguments *arguments, const char *name, int32_t *day,
                     struct fault *fault)
{
    const char *value = arguments_option(arguments, name);
    *day = DAY_NONE;
    return value == NULL || day_parse_iso(value, day) ||
           fault_set(fault, 0, "--%s must be a date such as 2026-03-31", name);
}

static bool read_columns(const struct arguments *arguments, const char *columns[FIELD_COUNT],
                         struct fault *fault)
{
    bool mapped[FIELD_COUNT];
    for (enum statement_field field = 0; field < FIELD_COUNT; field++) {
        char name[OPTION_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%s-column", field_name(field));
        columns[field] = arguments_option(arguments, name);
        if (columns[field] != NULL && columns[field][0] == '\0') {
            return fault_set(fault, 0, "--%s needs a title, a number from 1, or none", name);
        }
        mapped[field] = columns[field] != NULL && strcmp(columns[field], "none") != 0;
    }
    return !((mapped[FIELD_AMOUNT] || mapped[FIELD_TYPE]) &&
             (mapped[FIELD_DEBIT] || mapped[FIELD_CREDIT])) ||
           fault_set(fault, 0,
                     "--debit-column and --credit-column go without --amount-column and "
                     "--type-column");
}

static bool read_request(const struct arguments *arguments, struct reconcile_request *request,
                         struct fault *fault)
{
    *request = (struct reconcile_request){
        .path = arguments->operand,
        .options.in_types = arguments_option(arguments, "in-types"),
        .options.out_types = arguments_option(arguments, "out-types"),
    };
    int format = 0;
    int show = 0;
    int units = 0;
    int mark = 0;
    int order = 0;
    if (!read_choice(arguments, "format", "table csv json", &format, fault) ||
        !read_choice(arguments, "show", "differences all", &show, fault) ||
        !read_choice(arguments, "units", "decimal minor", &units, fault) ||
        !read_choice(arguments, "decimal-mark", "point comma", &mark, fault) ||
        !read_choice(arguments, "date-order", "dmy mdy ymd", &order, fault)) {
        return false;
    }
    request->format = format == 1   ? TABLE_WRITER_CSV
                      : format == 2 ? TABLE_WRITER_JSON
                                    : TABLE_WRITER_TABLE;
    request->with_matched = show == 1;
    request->options.units = units == 0 ? UNITS_DECIMAL : units == 1 ? UNITS_MINOR : UNITS_BY_TITLE;
    request->options.marks = mark >= 0 ? 1U << mark : 0;
    request->options.orders = order >= 0 ? 1U << order : 0;
    return read_day(arguments, "from", &request->from, fault) &&
           read_day(arguments, "to", &request->to, fault) &&
           read_columns(arguments, request->options.columns, fault);
}

static bool copy_file(FILE *from, FILE *to)
{
    char block[BUFSIZ];
    size_t bytes = 0;
    do {
        bytes = fread(block, 1, sizeof block, from);
    } while (bytes > 0 && fwrite(block, 1, bytes, to) == bytes);
    return !ferror(from) && fflush(to) == 0 && !ferror(to);
}

/* The statement is read more than once, so what comes through a pipe goes to a nameless temporary
 * file. NULL with errno. */
static FILE *open_statement(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat status;
    if (file == NULL ||
        (file != stdin && fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))) {
        return file;
    }
    FILE *copy = tmpfile();
    bool copied = copy != NULL && copy_file(file, copy);
    int cause = errno;
    if (file != stdin) {
        (void)fclose(file);
    }
    if (copy != NULL && !copied) {
        (void)fclose(copy);
    }
    errno = cause;
    return copied ? copy : NULL;
}

static void take_row(void *context, const struct statement_row *row)
{
    reconcile_add_line(context, row);
}

static const char *file_name(const struct reconcile_request *request)
{
    return strcmp(request->path, "-") == 0 ? "standard input" : request->path;
}

static bool read_statement(const struct reconcile_request *request,
                           struct reconciliation *reconciliation, struct statement_reading *reading)
{
    FILE *file = open_statement(request->path);
    if (file == NULL) {
        return complain(file_name(request), strerror(errno));
    }
    struct statement_options options = request->options;
    options.currency = reconciliation->currency;
    struct fault fault;
    bool ok = statement_read(file, &options, take_row, reconciliation, reading, &fault) &&
              reconcile_close_statement(reconciliation, request->from, request->to, &fault);
    (void)fclose(file);
    return ok || complain(file_name(request), fault.text);
}

static int compare(const struct reconcile_request *request, PGconn *connection,
                   struct reconciliation *reconciliation)
{
    struct statement_reading reading;
    const struct reconcile_report report = {
        .reconciliation = reconciliation,
        .reading = &reading,
        .from_given = request->from != DAY_NONE,
        .to_given = request->to != DAY_NONE,
        .with_matched = request->with_matched,
        .format = request->format,
        .out = stdout,
        .aside = stderr,
    };
    struct pg_error error;
    struct fault fault;
    uint64_t differences = 0;
    bool ran =
        read_statement(request, reconciliation, &reading) &&
        (reconcile_books_load(connection, reconciliation, &error) || complain(NULL, error.text)) &&
        (reconcile_pair(reconciliation, &fault) || complain(file_name(request), fault.text)) &&
        (reconcile_report_write(&report, &differences) ||
         complain(NULL, "the report could not be written"));
    return !ran ? EXIT_COULD_NOT_RUN : differences > 0 ? EXIT_DIFFERS : EXIT_AGREES;
}

int reconcile_command_run(const struct settings *settings, const struct arguments *arguments)
{
    struct reconcile_request request;
    struct fault fault;
    if (!read_request(arguments, &request, &fault)) {
        complain(NULL, fault.text);
        return EXIT_COULD_NOT_RUN;
    }
    struct pg_error error;
    char currency[CURRENCY_CODE_SIZE];
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    int code = EXIT_COULD_NOT_RUN;
    if (connection != NULL && reconcile_books_currency(connection, currency, &error)) {
        struct reconciliation reconciliation;
        reconcile_init(&reconciliation, currency);
        code = compare(&request, connection, &reconciliation);
        reconcile_free(&reconciliation);
    } else {
        complain(NULL, error.text);
    }
    PQfinish(connection);
    return code;
}
