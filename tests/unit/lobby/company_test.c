/* Free games against the computer or on one device, and taking moves back. */
#include "tests/unit/lobby/sample_match.h"

static const struct company COMPUTER = {.computers = 1, .levels = {3}};
static const struct company ONE_DEVICE = {.one_device = true};

static void the_player_may_choose_a_seat_among_labelled_computers(void **state)
{
    (void)state;
    struct company company = {.computers = 3, .levels = {1, 5, 1}, .chooses_seat = true, .seat = 2};
    struct roster roster =
        sample_lobby((struct sample_spec){.format = FORMAT_FOUR, .company = company});
    roster_shuffle(&roster, 13);
    int64_t ids[SEATS_MAX];
    roster_player_ids(&roster, ids);
    assert_memory_equal(ids, ((int64_t[]){-1, -5, 1, -1}), sizeof ids);
    assert_string_equal(roster.seats[1].username, "Computer 5");
    assert_int_equal(roster_computers(&roster), 0xb);
    assert_int_equal(roster_accounts(&roster), 0x4);
}

static void the_computer_leaves_with_the_last_account(void **state)
{
    (void)state;
    struct roster roster = sample_lobby(
        (struct sample_spec){.format = FORMAT_FOUR, .company = {.computers = 2, .levels = {2, 2}}});
    assert_int_equal(roster_leave(&roster, 1), REFUSAL_NONE);
    assert_int_equal(roster.count, 3);
    assert_int_equal(roster_leave(&roster, 2), REFUSAL_NONE);
    assert_int_equal(roster.status, STATUS_CLOSED);
}

static void one_device_leaves_all_of_its_seats_at_once(void **state)
{
    (void)state;
    struct roster roster =
        sample_lobby((struct sample_spec){.format = FORMAT_TEAMS, .company = ONE_DEVICE});
    assert_int_equal(roster_seats_of(&roster, 1), 0xf);
    assert_int_equal(roster_accounts(&roster), 0x1);
    assert_int_equal(roster_leave(&roster, 1), REFUSAL_NONE);
    assert_int_equal(roster.status, STATUS_CLOSED);
}

static void walking_out_on_the_computer_loses(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = COMPUTER});
    sample_leave(&match, 0x1, 1000);
    sample_expire(&match, 61000, "ended win abandoned 0x2");
    match_free(&match);
}

static void the_computer_is_never_awaited_and_wins_nothing_by_our_fault(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = COMPUTER});
    duel_play(&match, "e2", 0);
    sample_suffer(&match, CAUSE_CRASH, 0, 0, "paused crash, 1 has 90000");
    duel_proceed(&match, 0, "resumed, 1 has 90000");
    duel_play(&match, "e8", 100);
    duel_proceed(&match, 100, "paused awaiting_player, 0 has 90000");
    sample_expire(&match, RETURN_MS, "ended void incident 0");
    match_free(&match);
}

static void computers_do_not_play_on_alone(void **state)
{
    (void)state;
    struct match match = sample_start(
        (struct sample_spec){.format = FORMAT_FOUR, .company = {.computers = 2, .levels = {2, 2}}});
    sample_resign(&match, 0, 0, "eliminated 0 resigned, 1 has 90000");
    sample_resign(&match, 3, 0, "ended win resigned 0x6");
    match_free(&match);
}

static void one_device_acts_from_the_seat_to_move(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.format = FORMAT_FOUR, .company = ONE_DEVICE});
    duel_play(&match, "e2", 0);
    assert_int_equal(match_seat_for(&match, 1), 1);
    assert_int_equal(match_seat_for(&match, 2), SEAT_NONE);
    assert_ptr_equal(duel_ask(&match, 1, 0, "e2", 0).repeat, &match.events[1]);
    sample_resign(&match, 1, 0, "eliminated 1 resigned, 2 has 90000");
    assert_int_equal(match_seat_for(&match, 1), 2);
    match_free(&match);
}

static void an_abandoned_device_voids_its_game_even_with_its_first_seat_out(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.format = FORMAT_FOUR, .company = ONE_DEVICE});
    sample_resign(&match, 0, 0, "eliminated 0 resigned, 1 has 90000");
    sample_leave(&match, 0x1, 1000);
    sample_expire(&match, 61000, "ended void abandoned 0");
    match_free(&match);
}

static void undo_takes_back_the_players_move_and_the_reply(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.mode = MODE_HAMMER, .company = COMPUTER});
    assert_int_equal(referee_undo(&match, 0, 0).refusal, REFUSAL_NOTHING_TO_UNDO);
    duel_play(&match, "e2 a1h xa1h e8", 0);
    sample_undo(&match, 0, 5000, "undone to 2, 0 has 90000");
    assert_null(match_move_at(&match, 2));
    sample_move(&match, "xa1h", 6000, "moved xa1h by 0 in 1000, 1 has 90000");
    sample_undo(&match, 0, 6000, "undone to 2, 0 has 90000");
    sample_undo(&match, 0, 6000, "undone to 0, 0 has 90000");
    assert_int_equal(referee_undo(&match, 0, 6000).refusal, REFUSAL_NOTHING_TO_UNDO);
    assert_int_equal(position_walls_left(&match.game.position, 1), 10);
    match_free(&match);
}

static void on_one_device_undo_takes_back_one_move(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = ONE_DEVICE});
    duel_play(&match, "e2 e8 e1 e9 e2 e8 e1", 0);
    sample_undo(&match, 1, 0, "undone to 6, 0 has 90000");
    sample_undo(&match, 0, 0, "undone to 5, 1 has 90000");
    duel_play(&match, "e8 e1", 0);
    sample_move(&match, "e9", 0, "moved e9 by 1 in 0; ended draw repetition 0");
    assert_int_equal(referee_undo(&match, 0, 0).refusal, REFUSAL_NOT_PLAYING);
    match_free(&match);
}

static void undo_needs_a_game_with_one_account(void **state)
{
    (void)state;
    for (int64_t stake = 0; stake <= 500; stake += 500) {
        struct match match = sample_start((struct sample_spec){.stake = stake});
        duel_play(&match, "e2", 0);
        assert_int_equal(referee_undo(&match, 0, 0).refusal, REFUSAL_NO_UNDO);
        assert_false(match_may_follow(&match, &(struct event){.seq = 3, .kind = EVENT_UNDONE}));
        match_free(&match);
    }
}

static void undo_gives_no_bank_time_back(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.clock = CLOCK_KIND_3M, .company = COMPUTER});
    duel_play(&match, "e2", 10000);
    sample_undo(&match, 0, 11000, "undone to 0, 0 has 170000");
    duel_play(&match, "e2 e8", 11000);
    sample_undo(&match, 0, 111000, "undone to 0, 0 has 70000");
    duel_play(&match, "e2", 112000);
    assert_int_equal(match_bank_ms(&match, 0, 112000), 69000);
    match_free(&match);
}

static void undo_is_refused_in_a_pause_and_out_of_time(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = COMPUTER});
    duel_play(&match, "e2 e8", 0);
    assert_int_equal(referee_undo(&match, 0, TURN_MS + 1).refusal, REFUSAL_NOT_PLAYING);
    sample_suffer(&match, CAUSE_STALL, 0, 0, "paused stall, 0 has 90000");
    assert_int_equal(referee_undo(&match, 0, 0).refusal, REFUSAL_NOT_PLAYING);
    match_free(&match);
}

static void undo_never_crosses_an_elimination(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.format = FORMAT_FOUR, .company = ONE_DEVICE});
    duel_play(&match, "e2", 0);
    sample_resign(&match, 1, 0, "eliminated 1 resigned, 2 has 90000");
    duel_play(&match, "e8", 0);
    sample_undo(&match, 3, 0, "undone to 1, 2 has 90000");
    assert_int_equal(match.game.position.still_in, 0xd);
    assert_int_equal(referee_undo(&match, 2, 0).refusal, REFUSAL_NOTHING_TO_UNDO);
    match_free(&match);
}

static void undo_works_a_hundred_times(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = COMPUTER});
    for (int i = 0; i < 100; i++) {
        duel_play(&match, "e2", 0);
        sample_undo(&match, 0, 0, "undone to 0, 0 has 90000");
    }
    duel_play(&match, "e2", 0);
    assert_int_equal(referee_undo(&match, 0, 0).refusal, REFUSAL_NO_UNDO);
    match_free(&match);
}

static void a_stored_undo_must_go_back_to_the_players_last_move(void **state)
{
    (void)state;
    struct match match = sample_start((struct sample_spec){.company = COMPUTER});
    duel_play(&match, "e2 e8 e3 e7", 0);
    struct event event = referee_undo(&match, 0, 0).decision.events[0];
    for (event.undone.ply = -1; event.undone.ply <= 5; event.undone.ply++) {
        assert_int_equal(match_may_follow(&match, &event), event.undone.ply == 2);
    }
    match_free(&match);
}

static void a_wall_blocked_in_fog_costs_no_turn(void **state)
{
    (void)state;
    struct match match =
        sample_start((struct sample_spec){.mode = MODE_FOG, .company = ONE_DEVICE});
    duel_play(&match, "a1h", 0);
    assert_int_equal(duel_ask(&match, 1, 1, "a1v", 1000).illegal, MOVE_WALL_BLOCKED);
    sample_move(&match, "a3h", 2000, "moved a3h by 1 in 2000, 0 has 90000");
    match_free(&match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_may_choose_a_seat_among_labelled_computers),
        cmocka_unit_test(the_computer_leaves_with_the_last_account),
        cmocka_unit_test(one_device_leaves_all_of_its_seats_at_once),
        cmocka_unit_test(walking_out_on_the_computer_loses),
        cmocka_unit_test(the_computer_is_never_awaited_and_wins_nothing_by_our_fault),
        cmocka_unit_test(computers_do_not_play_on_alone),
        cmocka_unit_test(one_device_acts_from_the_seat_to_move),
        cmocka_unit_test(an_abandoned_device_voids_its_game_even_with_its_first_seat_out),
        cmocka_unit_test(undo_takes_back_the_players_move_and_the_reply),
        cmocka_unit_test(on_one_device_undo_takes_back_one_move),
        cmocka_unit_test(undo_needs_a_game_with_one_account),
        cmocka_unit_test(undo_gives_no_bank_time_back),
        cmocka_unit_test(undo_is_refused_in_a_pause_and_out_of_time),
        cmocka_unit_test(undo_never_crosses_an_elimination),
        cmocka_unit_test(undo_works_a_hundred_times),
        cmocka_unit_test(a_stored_undo_must_go_back_to_the_players_last_move),
        cmocka_unit_test(a_wall_blocked_in_fog_costs_no_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
