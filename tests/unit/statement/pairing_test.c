#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

#include "ledger/reconcile/reconcile.h"

enum {
    FROM = 100,
    TO = 130,
    TRACE_SIZE = FAULT_SIZE,
};

/* A line or an entry. A list of them ends with a zeroed one. */
struct item {
    const char *reference;
    int64_t amount;
    int32_t day;       /* 0 for FROM */
    const char *other; /* a line's currency, or an entry's alias */
    bool unbooked;
    enum entry_kind kind;
};

#define ITEMS(...) ((const struct item[]){__VA_ARGS__, {0}})
#define AT(text, cents) .reference = (text), .amount = (cents)

/* "amount 1-2;" is a different amount between the first line and the second entry. */
static void trace_finding(void *context, const struct finding *finding)
{
    static const char *const NAMES[] = {"amount",  "currency", "twice",   "no-entry",
                                        "no-line", "unbooked", "pending", "ok"};
    size_t used = strlen(context);
    snprintf((char *)context + used, TRACE_SIZE - used, "%s %d-%d;", NAMES[finding->outcome],
             finding->line != NULL ? (int)finding->line->number : 0,
             finding->entry != NULL ? (int)finding->entry->id : 0);
}

static void expect(const struct item *lines, const struct item *entries, const char *expected)
{
    struct reconciliation r;
    struct fault trace = {""};
    reconcile_init(&r, "USD");
    for (uint32_t i = 0; lines[i].reference != NULL; i++) {
        struct statement_row row = {i + 1, lines[i].reference, lines[i].amount, "", lines[i].day};
        memcpy(row.currency, lines[i].other != NULL ? lines[i].other : "USD", sizeof row.currency);
        reconcile_add_line(&r, &row);
    }
    assert_true(reconcile_close_statement(&r, FROM, TO, &trace));
    for (const struct item *item = entries; item->reference != NULL; item++) {
        struct book_entry entry = {
            .reference = item->reference,
            .amount = item->amount,
            .id = item - entries + 1,
            .day = item->day != 0 ? item->day : FROM,
            .kind = (uint8_t)item->kind,
            .booked = !item->unbooked,
        };
        reconcile_add_entry(&r, &entry, item->other);
    }
    bool ok = reconcile_pair(&r, &trace);
    for (enum finding_outcome outcome = 0; ok && outcome < OUTCOME_COUNT; outcome++) {
        reconcile_visit(&r, outcome, trace_finding, trace.text);
    }
    reconcile_free(&r);
    trace.text[ok ? strlen(trace.text) : strcspn(trace.text, ";")] = '\0';
    assert_string_equal(trace.text, expected);
}

static void each_kind_of_difference_is_found(void **state)
{
    (void)state;
    expect(ITEMS({AT("a", 5)}, {AT("b", 6)}, {AT("a", 5)}, {AT("c", 5), .other = "EUR"},
                 {AT("x", 5)}, {AT("", 5)}),
           ITEMS({AT("a", 5)}, {AT("b", 5)}, {AT("c", 5)}, {AT("d", 5)}),
           "amount 2-2;currency 4-3;twice 3-1;no-entry 5-0;no-entry 6-0;no-line 0-4;ok 1-1;");
    expect(ITEMS({AT("a", 6)}, {AT("a", 5)}), ITEMS({AT("a", 5)}), "twice 1-1;ok 2-1;");
    expect(ITEMS({AT("a", 5)}), ITEMS({AT("a", 5)}, {AT("a", 5)}), "no-line 0-2;ok 1-1;");
}

static void a_chargeback_and_its_reversal_share_a_reference(void **state)
{
    (void)state;
    const struct item *both = ITEMS({AT("c", 5)}, {AT("c", -5)});
    expect(both, ITEMS({AT("c", -5)}, {AT("c", 5)}), "ok 1-2;ok 2-1;");
    expect(both, ITEMS({AT("c", -5)}), "no-entry 1-0;ok 2-1;");
    expect(ITEMS({AT("c", 4)}), both, "amount 1-1;no-line 0-2;");
    expect(ITEMS({AT("c", 5)}), ITEMS({AT("c", -5)}), "amount 1-1;");
    expect(ITEMS({AT("c", 5)}), ITEMS({AT("c", -5), .day = FROM - 9}), "no-entry 1-0;");
}

static void a_withdrawal_has_two_names(void **state)
{
    (void)state;
    const struct item *paid = ITEMS({AT("po_9", -5), .other = "w_1"});
    expect(ITEMS({AT("w_1", -5)}), paid, "ok 1-1;");
    expect(ITEMS({AT("po_9", -5)}, {AT("w_1", -5)}), paid, "twice 2-1;ok 1-1;");
    expect(ITEMS({AT("po_9", -6)}, {AT("W_1", -5)}), paid, "amount 1-1;twice 2-1;");
}

static void the_period_limits_only_what_is_missed(void **state)
{
    (void)state;
    expect(ITEMS({AT("a", 5)}),
           ITEMS({AT("a", 5), .day = TO + 1}, {AT("b", 5), .day = FROM - 1},
                 {AT("c", 5), .day = FROM}, {AT("d", 5), .day = TO}, {AT("e", 5), .day = TO + 1}),
           "no-line 0-3;no-line 0-4;ok 1-1;");
}

static void what_is_not_booked_never_matches(void **state)
{
    (void)state;
    expect(ITEMS({AT("w_1", -5)}, {AT("c", -5)}),
           ITEMS({AT("w_1", -5), .unbooked = true, .kind = ENTRY_WITHDRAWAL},
                 {AT("w_2", -5), .day = 1, .unbooked = true, .kind = ENTRY_WITHDRAWAL},
                 {AT("c", -5), .unbooked = true, .kind = ENTRY_CHARGEBACK},
                 {AT("d", -5), .unbooked = true, .kind = ENTRY_CHARGEBACK}),
           "no-line 0-4;unbooked 1-1;unbooked 2-3;pending 0-2;");
}

static void a_changed_reference_matches_if_only_one_fits(void **state)
{
    (void)state;
    expect(ITEMS({AT("DEP_A", 5)}, {AT("42", 5)}, {AT("Dep_a", 5)}),
           ITEMS({AT("dep_a", 5)}, {AT("0042", 5)}), "twice 3-1;ok 1-1;ok 2-2;");
    expect(ITEMS({AT("ab", 6)}, {AT("AB", 5)}), ITEMS({AT("ab", 5)}, {AT("AB", 6)}),
           "amount 1-1;amount 2-2;");
    expect(ITEMS({AT("Ab", 5)}), ITEMS({AT("ab", 5)}, {AT("AB", 5)}),
           "line 1: the reference \"Ab\" may be \"ab\" or \"AB\"");
}

static void a_rounded_reference_needs_its_amount(void **state)
{
    (void)state;
    const struct item *entries =
        ITEMS({AT("123000000001", 5)}, {AT("123400000002", 6)}, {AT("123400000003", 6), .day = TO});
    expect(ITEMS({AT("1.23E+11", 6), .day = TO}, {AT("1,23E+11", 5)}, {AT("1.23E+11", 7)}), entries,
           "no-entry 3-0;no-line 0-2;ok 1-3;ok 2-1;");
    expect(ITEMS({AT("1.23E+11", 6)}), entries,
           "line 1: the reference \"1.23E+11\" may be \"123400000002\" or \"123400000003\"");
    expect(ITEMS({AT("1234567890123450", 5)}), ITEMS({AT("1234567890123456", 5)}), "ok 1-1;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_difference_is_found),
        cmocka_unit_test(a_chargeback_and_its_reversal_share_a_reference),
        cmocka_unit_test(a_withdrawal_has_two_names),
        cmocka_unit_test(the_period_limits_only_what_is_missed),
        cmocka_unit_test(what_is_not_booked_never_matches),
        cmocka_unit_test(a_changed_reference_matches_if_only_one_fits),
        cmocka_unit_test(a_rounded_reference_needs_its_amount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
