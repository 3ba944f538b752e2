#include "ledger/reconcile/statement/cell_notation.h"

#include <string.h>

#include "ledger/reconcile/statement/cell_text.h"

enum {
    EITHER_MARK = 1 << MARK_POINT | 1 << MARK_COMMA,
    /* A year that comes first in two digits is read so only on request. */
    EITHER_ORDER = 1 << ORDER_DMY | 1 << ORDER_MDY,
};

/* These two return which of the `allowed` ways read the cell. */
static unsigned try_marks(const char *cell, unsigned allowed,
                          struct amount_cell amount_cells[MARK_COUNT])
{
    char folded[TEXT_FOLDED_SIZE];
    unsigned fits = 0;
    allowed = text_fold(folded, cell) ? allowed : 0;
    for (enum decimal_mark mark = 0; mark < MARK_COUNT; mark++) {
        if ((allowed & 1U << mark) != 0 && amount_cell_parse(folded, mark, &amount_cells[mark])) {
            fits |= 1U << mark;
        }
    }
    return fits;
}

static unsigned try_orders(const char *cell, unsigned allowed, int32_t days[ORDER_COUNT])
{
    char folded[TEXT_FOLDED_SIZE];
    unsigned fits = 0;
    allowed = text_fold(folded, cell) ? allowed : 0;
    for (enum date_order order = 0; order < ORDER_COUNT; order++) {
        if ((allowed & 1U << order) != 0 && day_parse(folded, order, &days[order])) {
            fits |= 1U << order;
        }
    }
    return fits;
}

int notation_survey_figure(struct notation *notation, const char *cell)
{
    struct amount_cell amount_cells[MARK_COUNT] = {0};
    unsigned fits = try_marks(cell, EITHER_MARK, amount_cells);
    if (fits == 0) {
        return 0;
    }
    notation->marks_seen |= fits != EITHER_MARK ? fits : 0;
    int64_t digits = amount_cells[__builtin_ctz(fits)].digits;
    return (digits > 0) - (digits < 0);
}

void notation_survey_day(struct notation *notation, const char *cell)
{
    /* A year or a count of four digits or more comes first, which says nothing about the order. */
    if (strspn(cell, "0123456789") >= 4) {
        return;
    }
    int32_t days[ORDER_COUNT];
    unsigned fits = try_orders(cell, EITHER_ORDER, days);
    notation->orders_seen |= fits != EITHER_ORDER ? fits : 0;
}

bool notation_is_day(const char *cell)
{
    int32_t days[ORDER_COUNT];
    return try_orders(cell, EITHER_ORDER, days) != 0;
}

bool notation_read_amount(const struct notation *notation, const char *cell, uint32_t line,
                          struct amount_cell *parsed, struct fault *fault)
{
    struct amount_cell amount_cells[MARK_COUNT] = {0};
    unsigned given = notation->marks_given;
    unsigned fits = try_marks(cell, given != 0 ? given : EITHER_MARK, amount_cells);
    if (fits == 0) {
        return fault_set(fault, line, "%s is not an amount%s", FAULT_QUOTE(cell),
                         given != 0 ? " with that --decimal-mark" : "");
    }
    if (fits == EITHER_MARK &&
        (amount_cells[MARK_POINT].digits != amount_cells[MARK_COMMA].digits ||
         amount_cells[MARK_POINT].exponent != amount_cells[MARK_COMMA].exponent)) {
        fits = notation->marks_seen;
        if (fits == 0 || fits == EITHER_MARK) {
            return fault_set(fault, line,
                             "%s may have decimals or thousands, and %s; give --decimal-mark "
                             "point or --decimal-mark comma",
                             FAULT_QUOTE(cell),
                             fits == 0 ? "no other amount shows which"
                                       : "the other amounts use both marks");
        }
    }
    *parsed = amount_cells[__builtin_ctz(fits)];
    return true;
}

bool notation_read_day(const struct notation *notation, const char *cell, uint32_t line,
                       int32_t *day, struct fault *fault)
{
    int32_t days[ORDER_COUNT] = {0};
    unsigned given = notation->orders_given;
    unsigned fits = try_orders(cell, given != 0 ? given : EITHER_ORDER, days);
    if (fits == 0) {
        return fault_set(fault, line,
                         "%s is not a date%s; correct it, or give --date-column none with --from "
                         "and --to",
                         FAULT_QUOTE(cell), given != 0 ? " in that --date-order" : "");
    }
    if (fits == EITHER_ORDER && days[ORDER_DMY] != days[ORDER_MDY]) {
        fits = notation->orders_seen;
        if (fits == 0 || fits == EITHER_ORDER) {
            return fault_set(
                fault, line,
                "%s may be %s or %s, and %s; give --date-order dmy or --date-order "
                "mdy",
                FAULT_QUOTE(cell), DAY_TEXT(days[ORDER_DMY]), DAY_TEXT(days[ORDER_MDY]),
                fits == 0 ? "no other date shows which" : "the other dates use both orders");
        }
    }
    *day = days[__builtin_ctz(fits)];
    return true;
}
