#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/integration/net/rig.h"

static void ignore_request(void *context, uint64_t id, const struct http_request *request)
{
    (void)context;
    (void)id;
    (void)request;
}

static void explains_why_it_cannot_listen(void **state)
{
    struct rig *rig = rig_start_at(state, "localhost:0", (struct net_limits){0});
    char expected[NET_ERROR_BYTES];
    snprintf(expected, sizeof expected, "cannot listen on 127.0.0.1:%d: address already in use",
             net_server_port(rig->server));
    struct net_server_options options = {
        .listen = net_server_address(rig->server),
        .on_request = ignore_request,
    };
    char error[NET_ERROR_BYTES];
    assert_null(net_server_start(&rig->loop, &options, error));
    assert_string_equal(error, expected);

    const char *const bad[] = {"", "8080", ":0", "127.0.0.1", "127.0.0.1:65536", "::1:0", "name:0"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        options.listen = bad[i];
        assert_null(net_server_start(&rig->loop, &options, error));
        assert_non_null(strstr(error, "expected IPV4:PORT"));
    }
}

static void shares_a_loop_and_stays_below_the_descriptor_limit(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){1000, before.rlim_max}), 0);
    const struct net_server_options options = {.listen = "127.0.0.1:0",
                                               .on_request = ignore_request};
    char error[NET_ERROR_BYTES];
    struct net_server *second = net_server_start(&rig->loop, &options, error);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(net_server_limits(second)->connections, 1000 - NET_SPARE_DESCRIPTORS);

    net_server_close(second, NULL);
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/a"));
    peer_expect(peer, "GET /a? .");
    net_server_free(second);
}

static void refuses_connections_past_the_cap(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.connections = 1});
    struct peer *first = peer_upgrade(rig, "/ws");
    websocket_protect(rig->server, rig->id, true);
    struct peer *second = peer_connect(rig);
    peer_send(second, GET("/"));
    peer_expect_problem(second, 503, "too_many_connections");
    assert_int_equal(rig_counters(rig)->refused, 1);

    peer_close(first);
    RIG_AWAIT(rig, rig_counters(rig)->connections == 0);
    peer_upgrade(rig, "/ws");
}

static void times_out_a_slow_request_but_not_an_open_socket(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.request_ms = 200, .idle_ms = 100});
    struct peer *socket = peer_upgrade(rig, "/ws");
    struct peer *silent = peer_connect(rig);
    struct peer *idle = peer_connect(rig);
    peer_send(idle, GET("/") "\r\n");
    struct peer *slow = peer_connect(rig);
    peer_send(slow, "GET /");
    uint64_t began_ns = uv_hrtime();
    while (peer_read(slow) == 0) {
        peer_trickle(slow, "a", 1);
        rig_turn(rig);
        uv_sleep(10); /* the pace of a client that never stops and never ends */
    }
    assert_true(uv_hrtime() - began_ns >= UINT64_C(190000000));
    peer_expect_problem(slow, 408, "request_timeout");
    peer_expect_end(silent);
    peer_expect(idle, "GET /? .");
    peer_expect_end(idle);
    PEER_SEND(socket, "\x81\x81" M "x");
    PEER_EXPECT(socket, "\x81\x01x");
}

static void bounds_the_wait_for_a_reply_and_for_its_reader(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.reply_ms = 100, .close_ms = 100});
    struct peer *unanswered = peer_connect(rig);
    peer_send(unanswered, GET("/later"));
    peer_send(peer_connect(rig), GET("/big"));
    peer_expect_problem(unanswered, 503, "reply_timeout");
    RIG_AWAIT(rig, rig_counters(rig)->connections == 0);
}

static void does_not_count_time_in_which_it_stood_still(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.request_ms = 300});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, POST "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    RIG_AWAIT(rig, rig_counters(rig)->bytes_in > 0);
    uv_sleep(700); /* frozen, with the invitation still to be sent */
    PEER_EXPECT(peer, "HTTP/1.1 100 Continue\r\n\r\n");
    peer_send(peer, "{}");
    PEER_EXPECT(peer, "HTTP/1.1 200 OK");
}

static void serves_open_connections_after_it_stops_accepting(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    net_server_stop_accepting(rig->server);
    net_server_stop_accepting(rig->server);
    PEER_SEND(peer, "\x81\x81" M "x");
    PEER_EXPECT(peer, "\x81\x01x");

    /* The port is free again. */
    const struct net_server_options options = {
        .listen = net_server_address(rig->server),
        .on_request = ignore_request,
    };
    char error[NET_ERROR_BYTES];
    struct net_server *next = net_server_start(&rig->loop, &options, error);
    assert_non_null(next);
    net_server_close(next, NULL);
    rig_turn(rig);
    rig_turn(rig);
    net_server_free(next);
}

static void closes_after_sending_what_it_owes(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.close_ms = RIG_PATIENCE_MS});
    struct peer *idle = peer_connect(rig);
    struct peer *partial = peer_connect(rig);
    peer_trickle(partial, "GET", 3);
    struct peer *socket = peer_upgrade(rig, "/ws");
    uint64_t socket_id = rig->id;
    struct peer *waiting = peer_connect(rig);
    peer_send(waiting, GET("/later"));
    RIG_AWAIT(rig, rig->id != socket_id);

    websocket_send(rig->server, socket_id, "last", 4);
    rig_close_server(rig);
    rig_close_server(rig);
    peer_expect_end(idle);
    peer_expect_problem(partial, 503, "shutting_down");
    PEER_EXPECT(socket, "\x81\x04last\x88\x18\x03\xe9the server is stopping");
    PEER_SEND(socket, "\x88\x82" M "\x03\xe9");
    peer_expect_end(socket);
    rig_reply(rig, rig->id, "owed");
    peer_expect(waiting, "Connection: close\r\n\r\nowed");
    assert_false(rig->server_closed);

    peer_close(partial);
    peer_close(socket);
    peer_close(waiting);
    RIG_AWAIT(rig, rig->server_closed);
    rig_expect_trace(rig, "closed:1001 ");
    rig_reply(rig, rig->id, "harmless");
}

static void closes_in_bounded_time_whatever_peers_do(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.close_ms = 100});
    peer_upgrade(rig, "/paused");
    peer_send(peer_connect(rig), GET("/big"));
    peer_send(peer_connect(rig), GET("/later"));
    RIG_AWAIT(rig, rig_counters(rig)->requests == 3);
    rig_close_server(rig);
    RIG_AWAIT(rig, rig->server_closed);
    rig_expect_trace(rig, "closed:1001 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(explains_why_it_cannot_listen),
        RIG_TEST(shares_a_loop_and_stays_below_the_descriptor_limit),
        RIG_TEST(refuses_connections_past_the_cap),
        RIG_TEST(times_out_a_slow_request_but_not_an_open_socket),
        RIG_TEST(bounds_the_wait_for_a_reply_and_for_its_reader),
        RIG_TEST(does_not_count_time_in_which_it_stood_still),
        RIG_TEST(serves_open_connections_after_it_stops_accepting),
        RIG_TEST(closes_after_sending_what_it_owes),
        RIG_TEST(closes_in_bounded_time_whatever_peers_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
