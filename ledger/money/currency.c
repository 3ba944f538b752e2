#include "ledger/money/currency.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    CODE_LENGTH = 3,
    USUAL_DECIMALS = 2,
    MOST_DIGITS = 40
};

static const struct {
    const char *codes;
    int decimals;
} UNUSUAL[] = {
    {"BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", 0},
    {"BHD IQD JOD KWD LYD OMR TND", 3},
    {"CLF UYW", 4},
};

int currency_decimals(const char *code)
{
    for (size_t i = 0; i < sizeof UNUSUAL / sizeof *UNUSUAL; i++) {
        if (strlen(code) == CODE_LENGTH && strstr(UNUSUAL[i].codes, code) != NULL) {
            return UNUSUAL[i].decimals;
        }
    }
    return USUAL_DECIMALS;
}

const char *currency_spell(char decimal[CURRENCY_DECIMAL_SIZE], const char *minor_units,
                           int decimals)
{
    bool negative = minor_units[0] == '-';
    const char *digits = minor_units + (negative ? 1 : 0);
    int length = (int)strlen(digits);
    assert(length <= MOST_DIGITS);

    int whole = length > decimals ? length - decimals : 0;
    int zeros = length < decimals ? decimals - length : 0;
    (void)snprintf(decimal, CURRENCY_DECIMAL_SIZE, "%s%s%.*s%s%.*s%s", negative ? "-" : "",
                   whole == 0 ? "0" : "", whole, digits, decimals > 0 ? "." : "", zeros, "0000",
                   digits + whole);
    return decimal;
}
