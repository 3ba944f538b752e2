#include "ledger/money/amount.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

bool amount_valid(int64_t amount)
{
    return amount >= 0 && amount <= AMOUNT_MAX;
}

static bool store_if_valid(int64_t result, int64_t *out)
{
    if (!amount_valid(result)) {
        return false;
    }
    *out = result;
    return true;
}

bool amount_add(int64_t a, int64_t b, int64_t *out)
{
    return amount_valid(a) && amount_valid(b) && store_if_valid(a + b, out);
}

bool amount_multiply(int64_t a, int64_t times, int64_t *out)
{
    int64_t product = 0;
    return amount_valid(a) && times >= 0 && !__builtin_mul_overflow(a, times, &product) &&
           store_if_valid(product, out);
}

bool amount_parse(const char *text, int64_t *out)
{
    int64_t value = 0;
    if (*text == '\0') {
        return false;
    }
    for (; *text != '\0'; text++) {
        if (*text < '0' || *text > '9' || !amount_multiply(value, 10, &value) ||
            !amount_add(value, *text - '0', &value)) {
            return false;
        }
    }
    *out = value;
    return true;
}

int64_t amount_fraction(int64_t amount, int bps)
{
    assert(amount_valid(amount) && bps >= 0 && bps <= BPS_WHOLE);
    /* In two parts, since amount * bps need not fit. */
    return amount / BPS_WHOLE * bps + amount % BPS_WHOLE * bps / BPS_WHOLE;
}

int64_t amount_share(int64_t amount, int ways, int index)
{
    assert(amount_valid(amount) && index >= 0 && index < ways);
    return amount / ways + (index < amount % ways ? 1 : 0);
}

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

const char *currency_format(char decimal[CURRENCY_DECIMAL_SIZE], const char *minor_units,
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
