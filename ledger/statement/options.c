#include "ledger/statement/reader.h"

const char *const COLUMN_OPTIONS[STATEMENT_COLUMN_OPTION_COUNT] = {STATEMENT_COLUMN_OPTIONS};

bool statement_options_read(const char *(*option)(const void *context, const char *name),
                            const void *context, struct statement_options *options,
                            struct statement_error *error)
{
    *options = (struct statement_options){
        .time_zone = option(context, "time-zone"),
        .encoding = option(context, "encoding"),
        .in_types = option(context, "in-types"),
        .out_types = option(context, "out-types"),
        .settled_statuses = option(context, "settled-statuses"),
        .unsettled_statuses = option(context, "unsettled-statuses"),
    };
    const char *names[] = {"units", "decimal-mark", "date-order", "fee-sign"};
    const char *choices[] = {"decimal minor", "point comma", "dmy mdy ymd", "positive negative"};
    int *chosen[] = {&options->units, &options->mark, &options->order, &options->fee_sign};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = option(context, names[i]);
        *chosen[i] = value != NULL ? words_rank(choices[i], KEYWORD(value)) : 0;
        if (value != NULL && *chosen[i] == 0) {
            return statement_fail(error, 0, "--%s must be one of: %s", names[i], choices[i]);
        }
    }
    bool named[STATEMENT_COLUMN_OPTION_COUNT];
    for (int use = 0; use < STATEMENT_COLUMN_OPTION_COUNT; use++) {
        const char *name = options->columns[use] = option(context, COLUMN_OPTIONS[use]);
        if (name != NULL && *name == '\0') {
            return statement_fail(error, 0, "--%s needs a title, a number from 1, or none",
                                  COLUMN_OPTIONS[use]);
        }
        named[use] = name != NULL && strcmp(name, "none") != 0;
    }
    return !named[AMOUNT] || !(named[DEBIT] || named[CREDIT]) ||
           statement_fail(error, 0,
                          "--debit-column and --credit-column go without --amount-column");
}
