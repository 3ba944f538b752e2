#include "ledger/reconcile/statement/amount_parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/reconcile/statement/cell_text.h"

enum {
    EXPONENT_DIGITS_MAX = 3
};

static const struct {
    const char *sign;
    const char *codes;
} SIGNS[] = {
    {"$", "USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP BRL"},
    {"€", "EUR"},
    {"£", "GBP EGP"},
    {"¥", "JPY CNY"},
    {"￥", "JPY CNY"},
    {"円", "JPY"},
    {"₹", "INR"},
    {"₩", "KRW"},
    {"₺", "TRY"},
    {"₪", "ILS"},
    {"₦", "NGN"},
    {"₱", "PHP"},
    {"₴", "UAH"},
    {"฿", "THB"},
    {"us$", "USD"},
    {"c$", "CAD"},
    {"ca$", "CAD"},
    {"a$", "AUD"},
    {"au$", "AUD"},
    {"nz$", "NZD"},
    {"hk$", "HKD"},
    {"s$", "SGD"},
    {"mx$", "MXN"},
    {"r$", "BRL"},
    {"r", "ZAR"},
    {"kr", "SEK NOK DKK ISK"},
    {"fr", "CHF"},
    {"zł", "PLN"},
    {"kč", "CZK"},
    {"ft", "HUF"},
    {"euro", "EUR"},
};

static const char COMMON_CODES[] =
    "aed ars aud bdt bgn bhd brl cad chf clp cny cop czk dkk egp eur gbp ghs hkd huf idr ils inr "
    "iqd isk jod jpy kes krw kwd kzt lkr mad mxn myr ngn nok nzd omr pen php pkr pln qar ron rsd "
    "rub sar sek sgd thb tnd try twd uah ugx usd uyu vnd xaf xof zar";

/* What stands on either side of the digits. */
struct trimmings {
    int signs;
    bool negative;
    int opened, closed;
    char unit[AMOUNT_UNIT_SIZE];
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take_word(const char **text, struct trimmings *trimmings)
{
    char word[AMOUNT_UNIT_SIZE] = {0};
    size_t length = strcspn(*text, "0123456789 +-().,");
    if (length == 0 || length >= sizeof word) {
        return false;
    }
    memcpy(word, *text, length);
    *text += length;
    /* The point of "kr." or "Fr.", but not that of "$.50". */
    *text += **text == '.' && (!is_digit((*text)[1]) || text_rank("kr fr", word) >= 0);
    if (text_rank("cr dr", word) >= 0) {
        trimmings->signs++;
        trimmings->negative = word[0] == 'd';
        return true;
    }
    /* In "$5 CAD" the code says more than the sign. */
    bool has_room = trimmings->unit[0] == '\0' || strcmp(trimmings->unit, "$") == 0;
    memcpy(trimmings->unit, word, sizeof word);
    return has_room;
}

static bool take_trimmings(const char **text, char mark, struct trimmings *trimmings)
{
    while (**text != '\0' && !is_digit(**text) && **text != mark) {
        char c = **text;
        if (strchr(" +-()", c) == NULL) {
            if (!take_word(text, trimmings)) {
                return false;
            }
            continue;
        }
        trimmings->signs += c == '+' || c == '-' || c == '(';
        trimmings->negative |= c == '-' || c == '(';
        trimmings->opened += c == '(';
        trimmings->closed += c == ')';
        (*text)++;
    }
    return true;
}

/* Zeros wait in the exponent until a digit follows them, so any number of them may trail.
 * Returns how many digits there were, or -1 for too many. */
static int take_digits(const char **text, struct amount_cell *parsed)
{
    int count = 0;
    for (; is_digit(**text); (*text)++, count++) {
        parsed->exponent++;
        if (**text == '0') {
            continue;
        }
        for (; parsed->exponent > 0; parsed->exponent--) {
            if (__builtin_mul_overflow(parsed->digits, 10, &parsed->digits)) {
                return -1;
            }
        }
        if (__builtin_add_overflow(parsed->digits, **text - '0', &parsed->digits)) {
            return -1;
        }
    }
    return count;
}

/* Groups have three digits, or two before the last as in India, and all one separator. */
static int take_whole_part(const char **text, char mark, struct amount_cell *parsed)
{
    bool leading_zero = **text == '0';
    int count = take_digits(text, parsed);
    char separator = **text;
    if (count <= 0 || separator == mark || separator == '\0' || strchr(".,' ", separator) == NULL ||
        !is_digit((*text)[1])) {
        return count;
    }
    if (count > 3 || leading_zero) {
        return -1;
    }
    while (**text == separator && is_digit((*text)[1])) {
        (*text)++;
        count = take_digits(text, parsed);
        if (count != 3 && (count != 2 || separator != ',')) {
            return -1;
        }
    }
    return count == 3 ? count : -1;
}

static void take_exponent(const char **text, struct amount_cell *parsed)
{
    if (**text != 'e') {
        return;
    }
    const char *digits = *text + 1 + ((*text)[1] == '+' || (*text)[1] == '-');
    size_t count = strspn(digits, "0123456789");
    if (count > 0 && count <= EXPONENT_DIGITS_MAX) {
        parsed->exponent += (int)strtol(*text + 1, NULL, 10);
        *text = digits + count;
    }
}

bool amount_cell_parse(const char *folded, enum decimal_mark mark, struct amount_cell *parsed)
{
    char point = mark == MARK_POINT ? '.' : ',';
    struct trimmings trimmings = {0};
    *parsed = (struct amount_cell){0};
    /* A spreadsheet's apostrophe keeps a cell as text. */
    folded += *folded == '\'';
    if (!take_trimmings(&folded, point, &trimmings) || trimmings.closed > 0) {
        return false;
    }
    int opened = trimmings.opened;
    int whole = take_whole_part(&folded, point, parsed);
    int decimals = 0;
    if (whole >= 0 && *folded == point) {
        folded++;
        decimals = take_digits(&folded, parsed);
        /* "12,-" is twelve in some countries and minus twelve in some programs. */
        if (decimals == 0 && *folded == '-') {
            return false;
        }
    }
    if (whole < 0 || decimals < 0 || whole + decimals == 0) {
        return false;
    }
    take_exponent(&folded, parsed);
    if (!take_trimmings(&folded, point, &trimmings) || *folded != '\0' || trimmings.signs > 1 ||
        trimmings.opened != opened || trimmings.closed != opened) {
        return false;
    }
    parsed->exponent = parsed->digits == 0 ? 0 : parsed->exponent - decimals;
    parsed->digits *= trimmings.negative ? -1 : 1;
    memcpy(parsed->unit, trimmings.unit, sizeof parsed->unit);
    char code[CURRENCY_CODE_SIZE];
    return parsed->unit[0] == '\0' || amount_cell_currency(parsed->unit, "", code);
}

enum amount_fit amount_cell_to_minor(const struct amount_cell *parsed, int decimals,
                                     int64_t *amount)
{
    int64_t size = parsed->digits < 0 ? -parsed->digits : parsed->digits;
    if (parsed->exponent + decimals < 0) {
        return AMOUNT_TOO_FINE;
    }
    for (int i = 0; i < parsed->exponent + decimals; i++) {
        if (!amount_multiply(size, 10, &size)) {
            return AMOUNT_TOO_LARGE;
        }
    }
    *amount = parsed->digits < 0 ? -size : size;
    return amount_valid(size) ? AMOUNT_FITS : AMOUNT_TOO_LARGE;
}

static bool is_code(const char *unit)
{
    return strlen(unit) == 3 && strspn(unit, "abcdefghijklmnopqrstuvwxyz") == 3;
}

bool amount_cell_currency(const char *unit, const char *home, char code[CURRENCY_CODE_SIZE])
{
    const char *found = is_code(unit) ? unit : NULL;
    for (size_t i = 0; found == NULL && i < sizeof SIGNS / sizeof *SIGNS; i++) {
        if (strcmp(SIGNS[i].sign, unit) == 0) {
            found = text_rank(SIGNS[i].codes, home) >= 0 ? home : SIGNS[i].codes;
        }
    }
    if (found == NULL) {
        return false;
    }
    for (int i = 0; i < CURRENCY_CODE_SIZE - 1; i++) {
        code[i] = (char)toupper((unsigned char)found[i]);
    }
    code[CURRENCY_CODE_SIZE - 1] = '\0';
    return true;
}

bool is_common_currency(const char *unit)
{
    char code[CURRENCY_CODE_SIZE];
    return is_code(unit) ? text_rank(COMMON_CODES, unit) >= 0
                         : amount_cell_currency(unit, "", code);
}
