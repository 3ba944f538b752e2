#include <string.h>

#include "ledger/statement/header.h"
#include "ledger/statement/words.h"

const char *const COLUMN_OPTIONS[COLUMN_OPTION_COUNT] = {STATEMENT_COLUMN_OPTIONS};

bool statement_options_read(const char *(*option)(const void *context, const char *name),
                            const void *context, struct statement_options *options,
                            struct statement_error *error)
{
    struct {
        const char *name, *words;
        int chosen; /* from 1 */
    } choices[] = {
        {"units", "decimal minor", 0},
        {"decimal-mark", "point comma", 0},
        {"date-order", "dmy mdy ymd", 0},
        {"fee-sign", "positive negative", 0},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const char *value = option(context, choices[i].name);
        if (value != NULL &&
            (choices[i].chosen = words_rank(choices[i].words, KEYWORD(value))) == 0) {
            return statement_fail(error, 0, "--%s must be one of: %s", choices[i].name,
                                  choices[i].words);
        }
    }
    *options = (struct statement_options){
        .time_zone = option(context, "time-zone"),
        .encoding = option(context, "encoding"),
        .units = (unsigned)choices[0].chosen,
        .mark = (enum decimal_mark)choices[1].chosen,
        .order = (enum date_order)choices[2].chosen,
        .fee_sign = choices[3].chosen == 2 ? -1 : choices[3].chosen,
        .in_types = option(context, "in-types"),
        .out_types = option(context, "out-types"),
        .settled_statuses = option(context, "settled-statuses"),
        .unsettled_statuses = option(context, "unsettled-statuses"),
    };
    for (int use = 0; use < COLUMN_OPTION_COUNT; use++) {
        options->columns[use] = option(context, COLUMN_OPTIONS[use]);
        if (options->columns[use] != NULL && *options->columns[use] == '\0') {
            return statement_fail(error, 0, "--%s needs a title, a number from 1, or none",
                                  COLUMN_OPTIONS[use]);
        }
    }
    return !column_is_named(options, COLUMN_AMOUNT) ||
           !(column_is_named(options, COLUMN_DEBIT) || column_is_named(options, COLUMN_CREDIT)) ||
           statement_fail(error, 0,
                          "--debit-column and --credit-column go without --amount-column");
}
