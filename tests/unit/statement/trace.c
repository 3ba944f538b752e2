#include "tests/unit/statement/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const char *option(const void *context, const char *name)
{
    for (const char *const *at = context; *at != NULL; at += 2) {
        if (strcmp(*at, name) == 0) {
            return at[1];
        }
    }
    return NULL;
}

static void trace_row(FILE *out, const struct statement *s, const struct statement_row *row)
{
    fprintf(out, "%s %" PRId64, s->reference_column_count > 0 ? row->references[0] : "",
            row->amount);
    if (row->fee != 0) {
        fprintf(out, "/%" PRId64, row->fee);
    }
    char time[32] = "";
    struct tm parts;
    gmtime_r(&(time_t){row->seconds}, &parts);
    if (row->time != TIME_NONE) {
        strftime(time, sizeof time,
                 row->time == TIME_DAY     ? " %F"
                 : row->time == TIME_LOCAL ? " %F %T"
                                           : " %F %TZ",
                 &parts);
    }
    fprintf(out, " %s%s%s", row->currency, time,
            row->kind == ROW_FEE        ? " fee"
            : row->kind == ROW_TRANSFER ? " transfer"
                                        : "");
    if (row->unsettled != NULL) {
        fprintf(out, " (%s)", row->unsettled);
    }
    fputc(';', out);
}

const char *trace(const char *bytes, size_t size, const char *const *given)
{
    static char text[4096];
    text[0] = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    const char *currency = option(given, "currency");
    struct statement_options options;
    struct statement_error error;
    struct statement s = {0};
    if (statement_options_read(option, given, &options, &error) &&
        statement_read(bytes, size, currency != NULL ? currency : "EUR", &options, &s, &error)) {
        for (size_t i = 0; i < s.row_count; i++) {
            trace_row(out, &s, &s.rows[i]);
        }
        if (s.has_opening) {
            fprintf(out, "%" PRId64 "..", s.opening);
        }
        if (s.has_closing) {
            fprintf(out, "%s%" PRId64, s.has_opening ? "" : "..", s.closing);
        }
    } else {
        fprintf(out, "! %s", error.text);
    }
    fclose(out);
    statement_free(&s);
    return text;
}

void expect_trace(const char *actual, const char *expected)
{
    if (*expected != '!' || *actual != '!' || strstr(actual, expected + 2) == NULL) {
        assert_string_equal(actual, expected);
    }
}

void expect_file(const char *path, const char *const *options, const char *expected)
{
    char bytes[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    print_message("%s\n", path);
    expect_trace(trace(bytes, size, options), expected);
}
