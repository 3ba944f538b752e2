/* Amounts and currencies as people write them. */
#include "ledger/money/amount.h"
#include "ledger/statement/reader.h"

struct number {
    char digits[WORD_SIZE], unit[WORD_SIZE];
    int exponent; /* of ten */
    bool negative;
};

/* Returns what follows the digits, or NULL. Groups are of three, or of two before the last as in
 * India. */
static const char *take_digits(const char *at, int mark, struct number *number)
{
    const char *separators = mark == MARK_POINT ? ", '" : ". '";
    size_t run = strspn(at, DIGITS);
    bool may_group = run >= 1 && run <= 3 && *at != '0';
    char *out = mempcpy(number->digits, at, run);
    for (at += run; *at != '\0' && strchr(separators, *at) && strspn(at + 1, DIGITS);
         at += run + 1) {
        run = strspn(at + 1, DIGITS);
        if (!may_group || (run != 3 && (run != 2 || at[3] != *at || !strspn(at + 4, DIGITS)))) {
            return NULL;
        }
        out = mempcpy(out, at + 1, run);
    }
    if (*at == (mark == MARK_POINT ? '.' : ',') && strspn(at + 1, DIGITS)) {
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
static bool parse(const char *at, int mark, struct number *number)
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

static bool find_currency(const struct reader *r, const char *unit, const char *likely,
                          char code[4])
{
    bool is_code = strlen(unit) == 3 &&
                   (strcasecmp(unit, likely) == 0 || words_rank(r->any->lists[CURRENCIES], unit));
    const char *codes = is_code ? unit : words_value(r->any->lists[SIGNS], unit);
    const char *chosen =
        codes && *likely && memmem(codes, strcspn(codes, " \n"), likely, 3) ? likely : codes;
    for (int i = 0; chosen != NULL && i < 4; i++) {
        code[i] = (char)(i < 3 ? chosen[i] & ~0x20 : 0);
    }
    return chosen != NULL;
}

unsigned amounts_marks(const struct reader *r, const char *text)
{
    const char *folded = FOLDED(text);
    struct number number;
    unsigned marks = 0;
    for (int mark = MARK_POINT; mark <= MARK_COMMA; mark++) {
        if (parse(folded, mark, &number) &&
            (*number.unit == '\0' || find_currency(r, number.unit, "", (char[4]){0}))) {
            marks |= 1U << mark;
        }
    }
    return marks;
}

bool amounts_currency(const struct reader *r, const char *text, const char *likely, char code[4])
{
    const char *folded = FOLDED(text);
    struct number number;
    bool is_amount = parse(folded, MARK_POINT, &number) || parse(folded, MARK_COMMA, &number);
    return find_currency(r, is_amount ? number.unit : folded, likely, code);
}

/* Moves the digits, so that nothing is ever rounded. */
static int64_t scale(struct reader *r, const struct number *number, const char *text,
                     const char *currency)
{
    int decimals = r->minor_units ? 0 : currency_decimals(currency);
    const char *digit = number->digits;
    int64_t amount = 0;
    for (int i = (int)strlen(digit) + number->exponent + decimals; i > 0 && amount <= AMOUNT_MAX;
         i--) {
        amount = amount * 10 + (*digit != '\0' ? *digit++ - '0' : 0);
    }
    bool too_fine = digit[strspn(digit, "0")] != '\0';
    if (amount > AMOUNT_MAX || r->magnitude + amount > INT64_MAX / 8) {
        FAIL(r, "%s is too large", QUOTE(text));
        return 0;
    }
    if (too_fine && r->minor_units) {
        FAIL(r, "%s is not a whole number of minor units; give --units decimal", QUOTE(text));
    } else if (too_fine) {
        FAIL(r, "%s has more decimals than the %d of %s", QUOTE(text), decimals, currency);
    }
    r->magnitude += amount;
    return number->negative ? -amount : amount;
}

int64_t amounts_read(struct reader *r, const char *text, const char *currency)
{
    const char *folded = FOLDED(text);
    struct number by_point;
    struct number by_comma;
    bool point = r->options->mark != MARK_COMMA && parse(folded, MARK_POINT, &by_point);
    bool comma = r->options->mark != MARK_POINT && parse(folded, MARK_COMMA, &by_comma);
    if (point && comma && by_point.exponent != by_comma.exponent) {
        point = r->marks_seen == 1U << MARK_POINT;
        if (!point && r->marks_seen != 1U << MARK_COMMA) {
            FAIL(r, "%s may have decimals or thousands, and %s; give --decimal-mark point or comma",
                 QUOTE(text),
                 r->marks_seen ? "other amounts use both marks" : "no other amount shows which");
        }
    }
    const struct number *number = point ? &by_point : &by_comma;
    char code[4] = "";
    if ((!point && !comma) || (*number->unit && !find_currency(r, number->unit, currency, code))) {
        FAIL(r, "%s is not an amount%s", QUOTE(text),
             r->options->mark ? " with the given --decimal-mark" : "");
        return 0;
    }
    if (*code != '\0' && strcmp(code, currency) != 0) {
        FAIL(r, "%s is not in %s", QUOTE(text), currency);
    }
    return OK(r) ? scale(r, number, text, currency) : 0;
}
