#include "lobby/match/pause.h"
#include "tests/unit/lobby/duel.h"

/* Trouble that is declared at once, and recorded when it is over. */
static void suffer(struct match *match, enum cause cause, int64_t from_ms, int64_t to_ms,
                   const char *events)
{
    assert_true(pause_begin(match, cause, from_ms, from_ms));
    pause_end(match, to_ms);
    duel_proceed(match, to_ms, events);
}

static void all_return(struct match *match, int64_t now_ms, const char *events)
{
    presence_arrive(match, 0);
    presence_arrive(match, 1);
    duel_proceed(match, now_ms, events);
}

/* Another node takes over from the stored events. */
static void adopt(struct match *match, bool handed_over, int64_t last_event_ms, int64_t since_ms,
                  int64_t now_ms)
{
    struct match old = *match;
    assert_true(match_restore(match, &old.roster, old.events, old.seq, last_event_ms));
    match_free(&old);
    pause_adopt(match, handed_over, since_ms, now_ms);
    pause_end(match, now_ms);
}

static void a_pause_stops_every_clock_from_its_first_symptom(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 50000);
    assert_true(pause_begin(&match, CAUSE_DATABASE, 80000, 82000));
    assert_false(pause_begin(&match, CAUSE_STALL, 83000, 84000));
    assert_int_equal(match_remaining_ms(&match, 200000), 10000);
    assert_int_equal(presence_remaining_ms(&match, 1, 200000), 30000);
    assert_int_equal(referee_next_expiry(&match).deadline_ms, NEVER_MS);

    duel_proceed(&match, 85000, "paused database, 0 has 90000");
    assert_int_equal(match.events[1].paused.symptom_ms, 5000);
    duel_proceed(&match, 86000, "");
    assert_int_equal(referee_next_expiry(&match).deadline_ms, NEVER_MS);
    match_free(&match);
}

static void a_move_received_before_the_pause_was_declared_stands(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    assert_true(pause_begin(&match, CAUSE_DATABASE, 1000, 3000));
    assert_int_equal(duel_ask(&match, 0, 0, "e2", 3001).refusal, REFUSAL_NOT_PLAYING);
    struct decision decision = duel_ask(&match, 0, 0, "e2", 3000).decision;
    duel_expect(decision, "moved e2 by 0 in 1000, 1 has 90000");
    duel_apply(&match, decision, 9000);
    duel_proceed(&match, 9000, "paused database, 1 has 90000");
    assert_int_equal(duel_ask(&match, 1, 1, "e8", 9001).refusal, REFUSAL_NOT_PLAYING);
    match_free(&match);
}

static void a_turn_starts_afresh_only_once(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    suffer(&match, CAUSE_STALL, 80000, 100000, "paused stall, 0 has 90000");
    all_return(&match, 100000, "resumed, 0 has 90000");
    suffer(&match, CAUSE_STALL, 130000, 140000, "paused stall, 0 has 60000");
    all_return(&match, 140000, "resumed, 0 has 60000");
    suffer(&match, CAUSE_STALL, 199000, 200000, "paused stall, 0 has 10000");
    all_return(&match, 200000, "resumed, 0 has 10000");

    duel_play(&match, "e2", 200000);
    suffer(&match, CAUSE_STALL, 280000, 290000, "paused stall, 1 has 90000");
    match_free(&match);
}

static void the_floor_is_never_more_than_a_whole_turn(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    match.roster.terms.timing.turn_ms = 3000;
    duel_play(&match, "e2", 0);
    suffer(&match, CAUSE_HANDOVER, 2900, 4000, "paused handover, 1 has 3000");
    match_free(&match);
}

static void play_resumes_with_the_mover_and_waits_for_the_other(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    adopt(&match, false, 0, 5000, 10000);
    duel_proceed(&match, 10000, "paused crash, 0 has 90000");
    duel_proceed(&match, 10000, "");
    presence_arrive(&match, 0);
    duel_proceed(&match, 11000, "resumed, 0 has 90000");

    duel_play(&match, "e2", 12000);
    duel_proceed(&match, 12000, "paused awaiting_player, 1 has 90000");
    duel_expect_expiry(&match, 10000 + RETURN_MS, "ended win abandoned 0x1");
    presence_arrive(&match, 1);
    duel_proceed(&match, 125000, "resumed, 1 has 90000");
    match_free(&match);
}

static void if_nobody_comes_back_the_match_is_void(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    suffer(&match, CAUSE_DATABASE, 1000, 201000, "paused database, 0 has 90000");
    /* As long as the outage lasted, since that is longer than the usual time to return. */
    duel_expect_expiry(&match, 401000, "ended void incident 0");
    match_free(&match);
}

static void who_came_back_and_left_outlasts_who_never_came(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    suffer(&match, CAUSE_CRASH, 1000, 2000, "paused crash, 0 has 90000");
    presence_arrive(&match, 1);
    duel_proceed(&match, 3000, "");
    presence_leave(&match, 1, 4000);
    duel_expect_expiry(&match, 2000 + RETURN_MS, "ended win abandoned 0x2");
    match_free(&match);
}

static void an_outage_of_over_ten_minutes_voids(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    suffer(&match, CAUSE_DATABASE, 0, OUTAGE_VOID_MS, "paused database, 0 has 90000");
    all_return(&match, 1000000, "resumed, 0 has 90000");

    assert_true(pause_begin(&match, CAUSE_DATABASE, 1000000, 1002000));
    pause_end(&match, 1000001 + OUTAGE_VOID_MS);
    assert_int_equal(referee_resign(&match, 0, 1600001).refusal, REFUSAL_NOT_PLAYING);
    duel_proceed(&match, 1600001, "ended void incident 0");
    assert_true(match_settlement(&match, match_result(&match)).refund);
    assert_false(pause_begin(&match, CAUSE_STALL, 1600002, 1600002));
    match_free(&match);
}

static void mass_disconnects_never_void_and_pause_a_match_only_so_often(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    int64_t now_ms = 0;
    for (int i = 0; i < PAUSE_MASS_DISCONNECTS_MAX; i++) {
        suffer(&match, CAUSE_MASS_DISCONNECT, now_ms, now_ms + 700000,
               "paused network, 0 has 90000");
        now_ms += 700000;
        all_return(&match, now_ms, "resumed, 0 has 90000");
    }
    assert_false(pause_begin(&match, CAUSE_MASS_DISCONNECT, now_ms, now_ms));
    assert_true(pause_begin(&match, CAUSE_STALL, now_ms, now_ms));
    match_free(&match);
}

static void staying_away_gains_no_time_from_a_second_hiccup(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    suffer(&match, CAUSE_STALL, 0, 2000, "paused stall, 0 has 90000");
    presence_arrive(&match, 1);
    suffer(&match, CAUSE_STALL, 92000, 94000, "paused stall, 0 has 90000");
    assert_int_equal(presence_remaining_ms(&match, 0, 94000), 30000);
    assert_int_equal(presence_remaining_ms(&match, 1, 94000), RETURN_MS);
    match_free(&match);
}

static void a_handover_keeps_the_turn_and_the_absences(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    presence_leave(&match, 1, 500);
    assert_true(pause_begin(&match, CAUSE_HANDOVER, 30000, 30000));
    duel_proceed(&match, 30000, "paused handover, 0 has 60000");

    adopt(&match, true, 30000, 30000, 40000);
    duel_proceed(&match, 40000, "");
    presence_arrive(&match, 0);
    duel_proceed(&match, 40000, "resumed, 0 has 60000");
    duel_expect_expiry(&match, 71000, "ended win abandoned 0x1");
    /* It was no incident, so the turn still has its fresh start. */
    suffer(&match, CAUSE_STALL, 41000, 43000, "paused stall, 0 has 90000");
    match_free(&match);
}

static void a_handover_that_was_never_recorded_is_a_crash(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    adopt(&match, true, 0, 80000, 85000);
    duel_proceed(&match, 85000, "paused crash, 0 has 90000");
    all_return(&match, 85000, "resumed, 0 has 90000");

    /* The next owner learns from the events that the fresh start is spent. */
    adopt(&match, false, 85000, 115000, 120000);
    duel_proceed(&match, 120000, "paused crash, 0 has 60000");
    match_free(&match);
}

static void a_crash_gives_the_time_to_return_however_long_an_absence_may_be(void **state)
{
    (void)state;
    struct match match;
    duel_start(&match);
    match.roster.terms.timing.reconnect_ms = 3600000;
    adopt(&match, false, 0, 10000, 15000);
    for (int seat = 0; seat < 2; seat++) {
        assert_int_equal(presence_remaining_ms(&match, seat, 15000),
                         match.roster.terms.timing.return_ms);
    }
    match_free(&match);
}

static void a_paused_lobby_restarts_its_absences_and_owes_no_event(void **state)
{
    (void)state;
    struct roster roster = duel_lobby(2);
    struct match match;
    match_init(&match, &roster, 0);
    presence_arrive(&match, 0);
    assert_true(pause_begin(&match, CAUSE_DATABASE, 50000, 52000));
    pause_end(&match, 700000);
    assert_int_equal(presence_remaining_ms(&match, 0, 700000), -1);
    assert_int_equal(presence_remaining_ms(&match, 1, 700000), RECONNECT_MS);
    duel_apply(&match, referee_start(&match), 700000);
    duel_proceed(&match, 700000, "");
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_stops_every_clock_from_its_first_symptom),
        cmocka_unit_test(a_move_received_before_the_pause_was_declared_stands),
        cmocka_unit_test(a_turn_starts_afresh_only_once),
        cmocka_unit_test(the_floor_is_never_more_than_a_whole_turn),
        cmocka_unit_test(play_resumes_with_the_mover_and_waits_for_the_other),
        cmocka_unit_test(if_nobody_comes_back_the_match_is_void),
        cmocka_unit_test(who_came_back_and_left_outlasts_who_never_came),
        cmocka_unit_test(an_outage_of_over_ten_minutes_voids),
        cmocka_unit_test(mass_disconnects_never_void_and_pause_a_match_only_so_often),
        cmocka_unit_test(staying_away_gains_no_time_from_a_second_hiccup),
        cmocka_unit_test(a_handover_keeps_the_turn_and_the_absences),
        cmocka_unit_test(a_handover_that_was_never_recorded_is_a_crash),
        cmocka_unit_test(a_crash_gives_the_time_to_return_however_long_an_absence_may_be),
        cmocka_unit_test(a_paused_lobby_restarts_its_absences_and_owes_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
