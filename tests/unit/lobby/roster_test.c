#include <ctype.h>
#include <string.h>

#include "tests/unit/lobby/duel.h"

static enum refusal join(struct roster *roster, int64_t id, const char *code)
{
    return roster_join(roster, &(struct player){.id = id}, code);
}

static void expect(const struct roster *roster, enum status status, int count, int version)
{
    assert_int_equal(roster->status, status);
    assert_int_equal(roster->count, count);
    assert_int_equal(roster->version, version);
}

static void the_last_seat_begins_the_ready_check(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(1);
    expect(&roster, STATUS_OPEN, 1, 1);
    assert_int_equal(join(&roster, 1, NULL), REFUSAL_NOT_ELIGIBLE);
    assert_int_equal(join(&roster, 2, NULL), REFUSAL_NONE);
    assert_int_equal(join(&roster, 3, NULL), REFUSAL_LOBBY_FULL);
    expect(&roster, STATUS_READYING, 2, 2);

    int64_t ids[SEATS_MAX];
    roster_player_ids(&roster, ids);
    assert_memory_equal(ids, ((int64_t[SEATS_MAX]){1, 2}), sizeof ids);
}

static void leaving_reopens_and_then_closes_the_lobby(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    assert_int_equal(roster_leave(&roster, 3), REFUSAL_NOT_SEATED);
    assert_int_equal(roster_leave(&roster, 1), REFUSAL_NONE);
    expect(&roster, STATUS_OPEN, 1, 3);
    assert_int_equal(roster_seat_of(&roster, 1), SEAT_NONE);
    assert_int_equal(roster_seat_of(&roster, 2), 0);

    assert_int_equal(roster_leave(&roster, 2), REFUSAL_NONE);
    assert_int_equal(roster_leave(&roster, 2), REFUSAL_LOBBY_CLOSED);
    assert_int_equal(join(&roster, 3, NULL), REFUSAL_LOBBY_CLOSED);
    expect(&roster, STATUS_CLOSED, 0, 4);
}

static void unseating_several_is_one_change(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    roster_unseat(&roster, 0x3);
    expect(&roster, STATUS_CLOSED, 0, 3);
}

static void nobody_comes_or_goes_after_the_start(void **state)
{
    (void)state;
    for (enum status status = STATUS_PLAYING; status <= STATUS_ENDED; status++) {
        struct roster roster = duel_lobby(2);
        roster.status = status;
        assert_int_equal(join(&roster, 3, NULL), REFUSAL_ALREADY_STARTED);
        assert_int_equal(roster_leave(&roster, 1), REFUSAL_ALREADY_STARTED);
        expect(&roster, status, 2, 2);
    }
}

static void a_private_lobby_takes_only_its_code_in_any_case(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(1);
    assert_true(roster_admits(&roster, "anything"));
    roster_make_private(&roster, 8 + 31 * 32);
    assert_string_equal(roster.code, "J9AAAAAAAA");

    static const char *const WRONG[] = {NULL,         "",           "J9AAAAAAA", "J9AAAAAAAAA",
                                        "K9AAAAAAAA", "J9AAAAAAAB", "JYAAAAAAAA"};
    for (size_t i = 0; i < sizeof WRONG / sizeof WRONG[0]; i++) {
        assert_int_equal(join(&roster, 2, WRONG[i]), REFUSAL_WRONG_CODE);
    }
    assert_int_equal(join(&roster, 2, " j9aaa-aAAAA\n"), REFUSAL_NONE);
    /* Without the code, a stranger does not even learn that it is full. */
    assert_int_equal(join(&roster, 3, NULL), REFUSAL_WRONG_CODE);
}

static void a_code_holds_50_bits_and_no_confusable_letter(void **state)
{
    (void)state;
    struct roster zero = duel_lobby(1);
    struct roster roster = zero;
    roster_make_private(&zero, 0);
    for (int bit = 0; bit < 50; bit++) {
        roster_make_private(&roster, UINT64_C(1) << bit);
        assert_false(roster_admits(&zero, roster.code));
    }
    for (uint64_t letter = 0; letter < 32; letter++) {
        roster_make_private(&roster, letter);
        assert_true(isalnum(roster.code[0]) && strpbrk(roster.code, "IO01") == NULL);
    }
}

/* Over n! consecutive values of entropy, each order must come exactly once. */
static void every_seat_order_is_equally_likely(void **state)
{
    (void)state;
    uint64_t orders = 1;
    for (int count = 2; count <= SEATS_MAX; count++) {
        orders *= (uint64_t)count;
        bool seen[256] = {false};
        for (uint64_t i = 0; i < orders; i++) {
            struct roster roster = {.status = STATUS_READYING,
                                    .count = count,
                                    .seats = {{.id = 0}, {.id = 1}, {.id = 2}, {.id = 3}}};
            roster_shuffle(&roster, UINT64_MAX - i);
            int order = 0;
            for (int id = 0; id < count; id++) {
                assert_int_not_equal(roster_seat_of(&roster, id), SEAT_NONE);
                order = order * SEATS_MAX + roster_seat_of(&roster, id);
            }
            assert_false(seen[order]);
            seen[order] = true;
        }
    }
}

static void a_username_is_3_to_20_plain_characters(void **state)
{
    (void)state;
    assert_true(username_valid("a_9"));
    assert_true(username_valid("ABCDEFGHIJabcdefghij"));
    static const char *const WRONG[] = {
        "", "ab", "ABCDEFGHIJabcdefghijk", "a b", "abc\n", "abc'", "zo\xc3\xab"};
    for (size_t i = 0; i < sizeof WRONG / sizeof WRONG[0]; i++) {
        assert_false(username_valid(WRONG[i]));
    }
}

static void the_quote_is_what_a_win_pays(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct quote quote = terms_quote(&roster.terms);
    assert_int_equal(quote.pot, 1000);
    assert_int_equal(quote.fee, 80);
    assert_int_equal(quote.payout, 920);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_seat_begins_the_ready_check),
        cmocka_unit_test(leaving_reopens_and_then_closes_the_lobby),
        cmocka_unit_test(unseating_several_is_one_change),
        cmocka_unit_test(nobody_comes_or_goes_after_the_start),
        cmocka_unit_test(a_private_lobby_takes_only_its_code_in_any_case),
        cmocka_unit_test(a_code_holds_50_bits_and_no_confusable_letter),
        cmocka_unit_test(every_seat_order_is_equally_likely),
        cmocka_unit_test(a_username_is_3_to_20_plain_characters),
        cmocka_unit_test(the_quote_is_what_a_win_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
