/* A private lobby whose host has gone to send the link. */
#include "tests/sim/scenarios/scenario.h"

enum {
    HOST = 1,
    FRIEND = 2,
    MINUTE_MS = 60000,
    INVITE_MS = 30 * MINUTE_MS,
};

static struct client *client_of(struct scenario *scenario, int player)
{
    return &scenario->world->clients[player];
}

static void sit_down(struct scenario *scenario, int player)
{
    struct seating seating;
    assert_true(player == HOST ? seating_open(&seating, scenario->a, player, scenario->game)
                               : seating_join(&seating, scenario->world, player, 1));
    client_enter(client_of(scenario, player), seating_commit(&seating, scenario->world),
                 scenario->a);
}

/* The host is attached at time 0. Nobody confirms unless the script says so. */
static struct scenario *open_lobby(void **state, bool private)
{
    struct scenario *scenario = *state;
    scenario->game.private = private;
    scenario_open(scenario);
    sit_down(scenario, HOST);
    scenario_run_to(scenario, 0);
    return scenario;
}

static void confirm(struct scenario *scenario, int player)
{
    client_send(client_of(scenario, player), (struct up){.kind = UP_READY});
}

static const struct roster *expect(struct scenario *scenario, int64_t ms, enum status status)
{
    scenario_run_to(scenario, ms);
    const struct roster *roster = &db_match(&scenario->world->db, 1)->roster;
    assert_string_equal(status_name(roster->status), status_name(status));
    return roster;
}

static void a_public_lobby_waits_a_minute(void **state)
{
    struct scenario *scenario = open_lobby(state, false);
    client_leave(client_of(scenario, HOST), false);
    expect(scenario, MINUTE_MS, STATUS_OPEN);
    expect(scenario, MINUTE_MS + 1, STATUS_CLOSED);
}

static void an_invitation_waits_half_an_hour(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    client_leave(client_of(scenario, HOST), true);
    expect(scenario, INVITE_MS, STATUS_OPEN);
    expect(scenario, INVITE_MS + 1, STATUS_CLOSED);
}

static void a_friend_who_waits_does_not_lengthen_that(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    client_leave(client_of(scenario, HOST), false);
    scenario_run_to(scenario, 300000);
    sit_down(scenario, FRIEND);
    expect(scenario, INVITE_MS, STATUS_READYING);
    assert_int_equal(expect(scenario, INVITE_MS + 1, STATUS_OPEN)->seats[HOST_SEAT].id, FRIEND);
}

static void a_friend_who_goes_has_the_usual_minute(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    client_leave(client_of(scenario, HOST), false);
    sit_down(scenario, FRIEND);
    scenario_run_to(scenario, 1000);
    client_leave(client_of(scenario, FRIEND), false);
    expect(scenario, 61000, STATUS_READYING);
    assert_int_equal(expect(scenario, 61001, STATUS_OPEN)->seats[HOST_SEAT].id, HOST);
}

static void no_confirmation_outlasts_the_wait(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    sit_down(scenario, FRIEND);
    scenario_run_to(scenario, 1000);
    confirm(scenario, HOST);
    client_leave(client_of(scenario, HOST), false);
    scenario_run_to(scenario, 2000);
    confirm(scenario, FRIEND);
    expect(scenario, 100000, STATUS_READYING);
    confirm(scenario, FRIEND);
    scenario_run_to(scenario, 101000);
    assert_string_equal(client_of(scenario, FRIEND)->refusal, "no_ready_check");

    client_connect(client_of(scenario, HOST), scenario->a);
    expect(scenario, 102000, STATUS_READYING);
    confirm(scenario, HOST);
    expect(scenario, 103000, STATUS_READYING);
    confirm(scenario, FRIEND);
    expect(scenario, 103000, STATUS_PLAYING);
}

static void a_host_who_is_there_must_confirm_in_time(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    sit_down(scenario, FRIEND);
    scenario_run_to(scenario, 1000);
    confirm(scenario, FRIEND);
    expect(scenario, 20000, STATUS_READYING);
    assert_int_equal(expect(scenario, 20001, STATUS_OPEN)->seats[HOST_SEAT].id, FRIEND);
}

static void the_wait_outlives_a_crash(void **state)
{
    struct scenario *scenario = open_lobby(state, true);
    client_leave(client_of(scenario, HOST), false);
    sit_down(scenario, FRIEND);
    scenario_run_to(scenario, 1000);
    fault_crash(scenario->a);
    expect(scenario, 600000, STATUS_READYING);
    client_connect(client_of(scenario, HOST), scenario->b);
    scenario_run_to(scenario, 601000);
    confirm(scenario, HOST);
    confirm(scenario, FRIEND);
    expect(scenario, 601000, STATUS_PLAYING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO_TEST(a_public_lobby_waits_a_minute),
        SCENARIO_TEST(an_invitation_waits_half_an_hour),
        SCENARIO_TEST(a_friend_who_waits_does_not_lengthen_that),
        SCENARIO_TEST(a_friend_who_goes_has_the_usual_minute),
        SCENARIO_TEST(no_confirmation_outlasts_the_wait),
        SCENARIO_TEST(a_host_who_is_there_must_confirm_in_time),
        SCENARIO_TEST(the_wait_outlives_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
