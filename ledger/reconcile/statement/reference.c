#include "ledger/reconcile/statement/reference.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9') {
        count++;
    }
    return count;
}

/* The part that counts runs from the result to `*end`, or to the NUL if that is NULL. */
static const char *find_core(const char *reference, const char **end)
{
    reference += *reference == '\'';
    const char *rest = reference + count_digits(reference);
    bool is_number = rest > reference && (*rest == '\0' || strcmp(rest, ".0") == 0);
    *end = is_number ? rest : NULL;
    while (is_number && *reference == '0' && reference + 1 < rest) {
        reference++;
    }
    return reference;
}

static int fold(const char *at, const char *end)
{
    int c = at == end ? 0 : (unsigned char)*at;
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c == ',' ? '.' : c;
}

int reference_compare(const char *a, const char *b)
{
    const char *a_end = NULL;
    const char *b_end = NULL;
    a = find_core(a, &a_end);
    b = find_core(b, &b_end);
    while (a_end == NULL && b_end == NULL && *a == *b && *a != '\0') {
        a++;
        b++;
    }
    for (; fold(a, a_end) != 0 && fold(a, a_end) == fold(b, b_end); a++) {
        b++;
    }
    return fold(a, a_end) - fold(b, b_end);
}

int reference_precision(const char *reference)
{
    if (count_digits(reference) != 1) {
        return 0;
    }
    const char *rest = reference + 1;
    size_t decimals = *rest == '.' || *rest == ',' ? count_digits(++rest) : 0;
    rest += decimals;
    bool has_exponent = (*rest == 'E' || *rest == 'e') && rest[1] == '+' &&
                        count_digits(rest + 2) == 2 && rest[4] == '\0';
    return has_exponent && decimals < REFERENCE_DIGITS_KEPT ? (int)decimals + 1 : 0;
}

/* Copies a number without its leading zeros, and returns its length, or 0 if it is not one. */
static size_t copy_number(char digits[REFERENCE_NUMBER_SIZE], const char *reference)
{
    reference += strspn(reference, "0");
    size_t length = count_digits(reference);
    if (reference[length] != '\0' || length >= REFERENCE_NUMBER_SIZE) {
        return 0;
    }
    memcpy(digits, reference, length + 1);
    return length;
}

bool reference_round(char rounded[REFERENCE_NUMBER_SIZE], const char *reference, int precision)
{
    assert(precision >= 1 && precision <= REFERENCE_DIGITS_KEPT);
    char digits[REFERENCE_NUMBER_SIZE];
    int length = (int)copy_number(digits, reference);
    if (length == 0) {
        return false;
    }
    memset(digits + length, '0', sizeof digits - (size_t)length);
    bool carry = digits[precision] >= '5';
    for (int i = precision - 1; carry && i >= 0; i--) {
        carry = digits[i] == '9';
        digits[i] = (char)(carry ? '0' : digits[i] + 1);
    }
    return snprintf(rounded, REFERENCE_NUMBER_SIZE, "%c%s%.*sE+%02d", carry ? '1' : digits[0],
                    precision > 1 ? "." : "", precision - 1, digits + 1,
                    length - 1 + carry) < REFERENCE_NUMBER_SIZE;
}

bool reference_truncate(char truncated[REFERENCE_NUMBER_SIZE], const char *reference)
{
    bool changed = false;
    size_t length = copy_number(truncated, reference);
    for (size_t i = REFERENCE_DIGITS_KEPT; i < length; i++) {
        changed |= truncated[i] != '0';
        truncated[i] = '0';
    }
    return changed;
}
