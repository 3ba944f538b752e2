/* `barricade ledger reconcile`. */
#include "ops/cli/commands.h"

#include <errno.h>
#include <string.h>

#include "api/net/buffer.h"
#include "ledger/reconcile/reconcile.h"

enum {
    EXIT_AGREES = 0,
    EXIT_DIFFERS = 1,
    EXIT_COULD_NOT_RUN = 2,
};

static const char *option_of(const void *arguments, const char *name)
{
    return arguments_option(arguments, name);
}

/* False with errno. */
static bool read_file(const char *path, struct buffer *bytes)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (file == NULL) {
        return false;
    }
    char block[BUFSIZ];
    for (size_t count = 0; (count = fread(block, 1, sizeof block, file)) > 0;) {
        buffer_append(bytes, block, count);
    }
    bool whole = !ferror(file);
    return (file == stdin || fclose(file) == 0) && whole;
}

static int fail_for_file(const char *path, const char *message)
{
    (void)fprintf(stderr, "barricade: %s: %s\n", strcmp(path, "-") == 0 ? "standard input" : path,
                  message);
    return EXIT_COULD_NOT_RUN;
}

static int reconcile_bytes(const struct settings *settings, const struct reconcile_request *request,
                           const char *path, const struct buffer *bytes)
{
    struct pg_error cause;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &cause);
    if (connection == NULL) {
        return command_fail(EXIT_COULD_NOT_RUN, cause.text);
    }
    struct statement_error error;
    enum reconcile_result result =
        reconcile_run(connection, request, buffer_text(bytes), bytes->bytes, &error);
    PQfinish(connection);
    return result == RECONCILE_AGREES    ? EXIT_AGREES
           : result == RECONCILE_DIFFERS ? EXIT_DIFFERS
           : result == RECONCILE_UNCLEAR ? fail_for_file(path, error.text)
                                         : command_fail(EXIT_COULD_NOT_RUN, error.text);
}

int reconcile_command_run(const struct settings *settings, const struct arguments *arguments)
{
    struct reconcile_request request = {
        .shell_user = staff_shell_user(), .out = stdout, .aside = stderr};
    const char *format = arguments_option(arguments, "format");
    struct statement_error error;
    if (format != NULL && !table_writer_format_parse(format, &request.format)) {
        return command_fail(EXIT_COULD_NOT_RUN, "--format must be one of: table csv json");
    }
    if (!reconcile_request_read(option_of, arguments, &request, &error)) {
        return command_fail(EXIT_COULD_NOT_RUN, error.text);
    }
    struct buffer bytes = {0};
    int code = read_file(arguments->operand, &bytes)
                   ? reconcile_bytes(settings, &request, arguments->operand, &bytes)
                   : fail_for_file(arguments->operand, strerror(errno));
    buffer_release(&bytes);
    return code;
}
