#include "ledger/statement/amount_text.h"

#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/statement/words.h"

/* Each sign, and then the currencies that it can mean. */
static const char *const SIGNS[][2] = {
    {"$", "USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP BRL"},
    {"€ euro", "EUR"},
    {"£", "GBP EGP"},
    {"¥ 円", "JPY CNY"},
    {"kr", "SEK NOK DKK ISK"},
    {"us$", "USD"},
    {"c$ ca$", "CAD"},
    {"a$ au$", "AUD"},
    {"nz$", "NZD"},
    {"hk$", "HKD"},
    {"s$", "SGD"},
    {"mx$", "MXN"},
    {"r$", "BRL"},
    {"r", "ZAR"},
    {"fr", "CHF"},
    {"zł", "PLN"},
    {"kc", "CZK"},
    {"ft", "HUF"},
    {"₹", "INR"},
    {"₩", "KRW"},
    {"₺", "TRY"},
    {"₪", "ILS"},
    {"₦", "NGN"},
    {"₱", "PHP"},
    {"₴", "UAH"},
    {"฿", "THB"},
};

/* Not any three letters, or "Amount (net)" would name a currency. */
static const char CODES[] =
    "usd eur gbp aed ars aud bdt bgn bhd brl cad chf clp cny cop czk dkk egp ghs hkd huf idr ils "
    "inr "
    "iqd isk jod jpy kes krw kwd kzt lkr mad mxn myr ngn nok nzd omr pen php pkr pln qar ron rsd "
    "rub sar sek sgd thb tnd try twd uah ugx uyu vnd xaf xof zar";

struct number {
    char digits[WORDS_SIZE];
    int exponent; /* of ten */
    bool negative;
    char unit[WORDS_SIZE];
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool find_currency(const char *unit, const char *likely, char code[4])
{
    if (strlen(unit) == 3 && (strcasecmp(unit, likely) == 0 || words_rank(CODES, unit))) {
        for (int i = 0; i < 4; i++) {
            code[i] = (char)(unit[i] & ~0x20);
        }
        return true;
    }
    for (size_t i = 0; *unit != '\0' && i < sizeof SIGNS / sizeof *SIGNS; i++) {
        if (words_rank(SIGNS[i][0], unit)) {
            memmove(code, words_rank(SIGNS[i][1], likely) ? likely : SIGNS[i][1], 3);
            code[3] = '\0';
            return true;
        }
    }
    return false;
}

/* Returns what follows the digits, or NULL. Groups are of three, or of two before the last as in
 * India. */
static const char *take_digits(const char *at, enum decimal_mark mark, struct number *number)
{
    const char *separators = mark == MARK_POINT ? ", '" : ". '";
    size_t run = strspn(at, DIGITS);
    bool may_group = run >= 1 && run <= 3 && *at != '0';
    char *out = mempcpy(number->digits, at, run);
    for (at += run; *at != '\0' && strchr(separators, *at) && is_digit(at[1]); at += run + 1) {
        run = strspn(at + 1, DIGITS);
        if (!may_group || (run != 3 && (run != 2 || at[3] != *at || !is_digit(at[4])))) {
            return NULL;
        }
        out = mempcpy(out, at + 1, run);
    }
    if (*at == (mark == MARK_POINT ? '.' : ',') && is_digit(at[1])) {
        run = strspn(at + 1, DIGITS);
        out = mempcpy(out, at + 1, run);
        number->exponent = -(int)run;
        at += run + 1;
    }
    *out = '\0';
    run = *at == 'e' ? strspn(at + 1 + (at[1] == '+' || at[1] == '-'), DIGITS) : 0;
    if (run >= 1 && run <= 3) {
        char *end = NULL;
        number->exponent += (int)strtol(at + 1, &end, 10);
        at = end;
    }
    return out > number->digits ? at : NULL;
}

/* Digits, with at most one sign and one unit on either side. */
static bool parse(const char *at, enum decimal_mark mark, struct number *number)
{
    number->digits[0] = number->unit[0] = '\0';
    number->exponent = 0;
    number->negative = false;
    int signs = 0;
    bool open = false;
    while (at != NULL && *(at += strspn(at, " ")) != '\0') {
        bool after = number->digits[0] != '\0';
        size_t word = strcspn(at, DIGITS " +-().,");
        if (*at == '+' || *at == '-' || (*at == '(' && !after)) {
            signs++;
            open |= *at == '(';
            number->negative = *at++ != '+';
        } else if (*at == ')' && open && after) {
            open = false;
            at++;
        } else if (word == 2 && after && (*at == 'c' || *at == 'd') && at[1] == 'r') {
            signs++;
            number->negative = *at == 'd';
            at += word;
        } else if (word > 0 && number->unit[0] == '\0') {
            *(char *)mempcpy(number->unit, at, word) = '\0';
            at += word + (at[word] == '.' && at[word - 1] == 'r'); /* "Fr. 5", but "$.50" */
        } else {
            at = after ? NULL : take_digits(at, mark, number);
        }
    }
    return at != NULL && number->digits[0] != '\0' && signs <= 1 && !open;
}

unsigned amount_text_marks(const char *text)
{
    const char *folded = FOLDED(text);
    struct number number;
    unsigned marks = 0;
    for (enum decimal_mark mark = MARK_POINT; mark <= MARK_COMMA; mark++) {
        if (parse(folded, mark, &number) &&
            (*number.unit == '\0' || find_currency(number.unit, "", (char[4]){0}))) {
            marks |= 1U << mark;
        }
    }
    return marks;
}

bool amount_text_currency(const char *text, const char *likely, char code[4])
{
    const char *folded = FOLDED(text);
    struct number number;
    bool is_amount = parse(folded, MARK_POINT, &number) || parse(folded, MARK_COMMA, &number);
    return find_currency(is_amount ? number.unit : folded, likely, code);
}

/* Moves the digits, so that nothing is ever rounded. */
static bool scale(const struct number *number, int decimals, int64_t *amount, bool *too_fine)
{
    int whole = (int)strlen(number->digits) + number->exponent + decimals;
    const char *digit = number->digits;
    for (*amount = 0; whole > 0 && *amount <= AMOUNT_MAX; whole--) {
        *amount = *amount * 10 + (*digit != '\0' ? *digit++ - '0' : 0);
    }
    *too_fine = *amount <= AMOUNT_MAX && digit[strspn(digit, "0")] != '\0';
    return *amount <= AMOUNT_MAX && !*too_fine;
}

bool amount_text_read(const char *text, const char *currency,
                      const struct amount_notation *notation, uint32_t line, int64_t *amount,
                      struct statement_error *error)
{
    const char *folded = FOLDED(text);
    struct number by_point;
    struct number by_comma;
    bool point = notation->mark != MARK_COMMA && parse(folded, MARK_POINT, &by_point);
    bool comma = notation->mark != MARK_POINT && parse(folded, MARK_COMMA, &by_comma);
    if (point && comma && by_point.exponent != by_comma.exponent) {
        point = notation->marks_seen == 1U << MARK_POINT;
        if (!point && notation->marks_seen != 1U << MARK_COMMA) {
            return statement_fail(
                error, line,
                "%s may have decimals or thousands, and %s; give --decimal-mark point or comma",
                STATEMENT_QUOTE(text),
                notation->marks_seen ? "other amounts use both marks"
                                     : "no other amount shows which");
        }
    }
    const struct number *number = point ? &by_point : &by_comma;
    char code[4] = "";
    if ((!point && !comma) ||
        (*number->unit != '\0' && !find_currency(number->unit, currency, code))) {
        return statement_fail(error, line, "%s is not an amount%s", STATEMENT_QUOTE(text),
                              notation->mark ? " with the given --decimal-mark" : "");
    }
    if (*code != '\0' && strcmp(code, currency) != 0) {
        return statement_fail(error, line, "%s is not in %s", STATEMENT_QUOTE(text), currency);
    }
    int decimals = notation->minor_units ? 0 : currency_decimals(currency);
    bool too_fine = false;
    if (scale(number, decimals, amount, &too_fine)) {
        *amount = number->negative ? -*amount : *amount;
        return true;
    }
    if (too_fine && notation->minor_units) {
        return statement_fail(error, line,
                              "%s is not a whole number of minor units; give --units decimal",
                              STATEMENT_QUOTE(text));
    }
    return too_fine ? statement_fail(error, line, "%s has more decimals than the %d of %s",
                                     STATEMENT_QUOTE(text), decimals, currency)
                    : statement_fail(error, line, "%s is too large", STATEMENT_QUOTE(text));
}

bool statement_amount_parse(const char *text, const char *currency,
                            const struct statement_options *options, int64_t *amount,
                            struct statement_error *error)
{
    /* The options describe the file. A person may type otherwise, so they only break a tie. */
    struct amount_notation notation = {.marks_seen = options->mark ? 1U << options->mark : 0};
    return amount_text_read(text, currency, &notation, 0, amount, error);
}
