/* A server at its cap on connections. */
#include "tests/integration/net/rig.h"

static struct peer *seat(struct rig *rig)
{
    struct peer *peer = peer_upgrade(rig, "/ws");
    websocket_protect(rig->server, rig->id, true);
    return peer;
}

static void expect_evicted(struct peer *peer)
{
    PEER_EXPECT(peer, "\x88\x14\x03\xf5the server is full");
    peer_expect_end(peer);
}

static void closes_those_with_least_claim_first(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.connections = 6});
    struct peer *player = seat(rig);
    struct peer *waiting = peer_connect(rig);
    peer_send(waiting, GET("/later"));
    RIG_AWAIT(rig, rig_counters(rig)->requests == 2);
    uint64_t waiting_id = rig->id;
    struct peer *older = peer_upgrade(rig, "/ws");
    struct peer *newer = peer_upgrade(rig, "/ws");
    struct peer *idle = peer_connect(rig);
    struct peer *stalled = peer_connect(rig);
    peer_trickle(stalled, "GET", 3);
    peer_send(idle, GET("/"));
    peer_expect(idle, "GET /? .");

    seat(rig);
    peer_expect_problem(stalled, 503, "too_many_connections");
    seat(rig);
    peer_expect_end(idle);
    seat(rig);
    expect_evicted(older);
    seat(rig);
    expect_evicted(newer);
    peer_expect_problem(peer_connect(rig), 503, "too_many_connections");

    const struct net_counters *counters = rig_counters(rig);
    assert_string_equal(rig->trace.data, "closed:1013 closed:1013 ");
    assert_int_equal(counters->connections, 6);
    assert_int_equal(counters->protected_websockets, 5);
    assert_int_equal(counters->evicted_http, 2);
    assert_int_equal(counters->evicted_websockets, 2);
    assert_int_equal(counters->refused, 1);
    rig_reply(rig, waiting_id, "owed");
    peer_expect(waiting, "owed");
    PEER_SEND(player, "\x81\x81" M "x");
    PEER_EXPECT(player, "\x81\x01x");
}

static void lifts_protection(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.connections = 1});
    struct peer *player = seat(rig);
    uint64_t id = rig->id;
    websocket_protect(rig->server, id, true);
    websocket_protect(rig->server, id, false);
    struct peer *next = seat(rig);
    expect_evicted(player);
    websocket_protect(rig->server, id, true);
    assert_int_equal(rig_counters(rig)->protected_websockets, 1);
    peer_close(next);
    RIG_AWAIT(rig, rig_counters(rig)->connections == 0);
    assert_int_equal(rig_counters(rig)->protected_websockets, 0);
}

static void holds_the_cap_through_a_burst(void **state)
{
    enum {
        BURST = 2 * NET_ARRIVALS_PER_TURN
    };
    struct rig *rig = rig_start(state, (struct net_limits){.connections = 2});
    for (int i = 0; i < BURST; i++) {
        peer_connect(rig);
    }
    const struct net_counters *counters = rig_counters(rig);
    while (counters->accepted < BURST) {
        uint64_t before = counters->accepted;
        rig_turn(rig);
        assert_in_range(counters->accepted - before, 0, NET_ARRIVALS_PER_TURN);
        assert_in_range(counters->connections, 0, 2);
    }
    assert_int_equal(counters->evicted_http, BURST - 2);
    seat(rig);
}

static void stops_in_the_middle_of_a_burst(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    for (int i = 0; i < 2 * NET_ARRIVALS_PER_TURN; i++) {
        peer_connect(rig);
    }
    RIG_AWAIT(rig, rig_counters(rig)->accepted > 0);
    rig_close_server(rig);
    RIG_AWAIT(rig, rig->server_closed);
    assert_in_range(rig_counters(rig)->accepted, 1, NET_ARRIVALS_PER_TURN);
}

static void bounds_the_refusals_that_wait(void **state)
{
    struct rig *rig =
        rig_start(state, (struct net_limits){.connections = 1, .close_ms = RIG_PATIENCE_MS});
    seat(rig);
    struct peer *told = NULL;
    for (int i = 0; i < NET_REFUSALS_AT_ONCE; i++) {
        told = peer_connect(rig);
        peer_expect_problem(told, 503, "too_many_connections");
    }
    peer_expect_end(peer_connect(rig));
    assert_int_equal(rig_counters(rig)->refused, NET_REFUSALS_AT_ONCE + 1);

    /* One that leaves frees its place. */
    peer_close(told);
    for (bool answered = false; !answered;) {
        struct peer *peer = peer_connect(rig);
        RIG_AWAIT(rig, peer_read(peer) > 0 || peer->ended);
        answered = peer->input.bytes > 0;
        peer_close(peer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(closes_those_with_least_claim_first), RIG_TEST(lifts_protection),
        RIG_TEST(holds_the_cap_through_a_burst),       RIG_TEST(stops_in_the_middle_of_a_burst),
        RIG_TEST(bounds_the_refusals_that_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
