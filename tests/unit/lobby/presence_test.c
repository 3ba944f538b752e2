#include "tests/unit/lobby/duel.h"

static void absence_counts_from_the_first_leave(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    assert_int_equal(presence_first_due(&match), SEAT_NONE);
    assert_int_equal(presence_remaining_ms(&match, 1, 0), -1);

    presence_leave(&match, 1, 1000);
    presence_leave(&match, 1, 9000);
    assert_int_equal(presence_first_due(&match), 1);
    assert_int_equal(presence_remaining_ms(&match, 1, 11000), 50000);
    assert_int_equal(presence_remaining_ms(&match, 1, 99000), 0);

    presence_arrive(&match, 1);
    assert_int_equal(presence_first_due(&match), SEAT_NONE);
    presence_leave(&match, 1, 20000);
    assert_int_equal(presence_remaining_ms(&match, 1, 20000), RECONNECT_MS);
    match_free(&match);
}

static void together_means_within_5_s(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 1000);
    assert_int_equal(presence_deserted_ms(&match), NEVER_MS);
    presence_leave(&match, 0, 6000);
    assert_int_equal(presence_deserted_ms(&match), 6000);

    presence_arrive(&match, 0);
    presence_leave(&match, 0, 6001);
    assert_int_equal(presence_deserted_ms(&match), NEVER_MS);
    assert_int_equal(presence_first_due(&match), 1);
    match_free(&match);
}

static void presence_follows_a_player_to_a_new_seat(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct match match;
    match_init(&match, &roster, 0);
    presence_arrive(&match, 1);

    assert_int_equal(roster_leave(&roster, 1), REFUSAL_NONE);
    assert_int_equal(roster_join(&roster, &(struct player){.id = 3}, NULL), REFUSAL_NONE);
    match_reseat(&match, &roster, 7000);
    assert_true(match.presence[0].connected);
    assert_false(match.presence[1].connected);
    assert_int_equal(presence_remaining_ms(&match, 1, 7000), RECONNECT_MS);
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absence_counts_from_the_first_leave),
        cmocka_unit_test(together_means_within_5_s),
        cmocka_unit_test(presence_follows_a_player_to_a_new_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
