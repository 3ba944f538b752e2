/* Reads what a person asks of a report, by command or by route. Pure. */
#pragma once

#include <stdbool.h>

#include "api/json/problem.h"
#include "ledger/reports/report.h"

/* As they were typed, or NULL, with the names that the person knows them by. */
struct report_input {
    const char *format;
    const char *values[REPORT_OPTION_COUNT];
    const char *const *names;
};

/* `request` comes with its report and its default format. Both bounds are inclusive: a day counts
 * whole, and a time to the end of its millisecond. */
bool report_input_read(const struct report_input *input, struct report_request *request,
                       struct problem *problem);

/* Takes a format, which is required, and the first and last day. */
bool export_input_read(const struct report_input *input, struct export_request *request,
                       struct problem *problem);
