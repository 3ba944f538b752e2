#include "api/json/report_input.h"

#include <string.h>

#include "api/json/ids.h"
#include "api/json/rfc3339.h"

enum {
    DAY_MS = 24 * 60 * 60 * 1000
};

static bool read_bound(const struct report_input *input, enum report_option option,
                       struct report_request *request, struct problem *problem)
{
    bool whole_days = request->report->whole_days;
    int64_t start_ms = 0;
    bool is_day = rfc3339_parse_date(input->values[option], &start_ms);
    if (!is_day && (whole_days || !rfc3339_parse_time(input->values[option], &start_ms))) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "%s must be a UTC day, as 2026-01-31%s.",
                           input->names[option],
                           whole_days ? ""
                                      : ", or a time with its zone, as 2026-01-31T18:00:00Z or "
                                        "2026-01-31T18:00:00+01:00 (in a URL, + is %2B)");
    }
    if (option == REPORT_FROM) {
        request->since_ms = start_ms;
    } else {
        request->before_ms = start_ms + (is_day ? DAY_MS : 1);
    }
    return true;
}

static bool read_option(const struct report_input *input, enum report_option option,
                        struct report_request *request, struct problem *problem)
{
    const char *name = input->names[option];
    const char *value = input->values[option];
    if (!request->report->takes[option]) {
        return value == NULL || problem_set(problem, PROBLEM_BAD_FIELD, "%s takes no %s.",
                                            request->report->name, name);
    }
    if (option == REPORT_ACCOUNT) {
        return (value != NULL && chart_select(value, &request->account)) ||
               problem_set(problem, PROBLEM_BAD_FIELD,
                           "%s must name an account of the trial balance, such as revenue:fees, or "
                           "one under it, such as liabilities:wallets:p_7.",
                           name);
    }
    if (value != NULL && option == REPORT_PLAYER) {
        request->player_id = id_parse(ID_PLAYER, value);
        return request->player_id != 0 ||
               problem_set(problem, PROBLEM_BAD_FIELD, "%s must be an id, such as p_7.", name);
    }
    return value == NULL || read_bound(input, option, request, problem);
}

bool report_input_read(const struct report_input *input, struct report_request *request,
                       struct problem *problem)
{
    if (input->format != NULL && !table_writer_format_parse(input->format, &request->format)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "The format must be table, csv or json.");
    }
    request->since_ms = INT64_MIN;
    request->before_ms = INT64_MAX;
    for (enum report_option option = 0; option < REPORT_OPTION_COUNT; option++) {
        if (!read_option(input, option, request, problem)) {
            return false;
        }
    }
    return request->since_ms < request->before_ms ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must not be after %s.",
                       input->names[REPORT_FROM], input->names[REPORT_TO]);
}

bool export_input_read(const struct report_input *input, struct export_request *request,
                       struct problem *problem)
{
    static const struct book_report SHAPE = {
        "export", {[REPORT_FROM] = true, [REPORT_TO] = true}, .whole_days = true};
    bool csv = input->format != NULL && strcmp(input->format, "csv") == 0;
    if (!csv && (input->format == NULL || strcmp(input->format, "hledger") != 0)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "The format must be hledger or csv.");
    }
    struct report_input bounds = *input;
    bounds.format = NULL;
    struct report_request range = {.report = &SHAPE};
    bool ok = report_input_read(&bounds, &range, problem);
    *request =
        (struct export_request){csv ? EXPORT_CSV : EXPORT_HLEDGER, range.since_ms, range.before_ms};
    return ok;
}
