#include <string.h>

#include "tests/integration/net/rig.h"

static void keeps_a_connection_alive(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/a?b"));
    peer_expect(peer, "Content-Length: 10\r\n\r\nGET /a?b .");
    peer_send(peer, "GET http://h/c HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n" GET("/d"));
    peer_expect(peer, "Connection: close\r\n\r\nGET /c? .");
    peer_expect_end(peer);
    assert_string_equal(rig->peer_address, "127.0.0.1");
    assert_int_equal(rig_counters(rig)->requests, 2);
}

static void answers_pipelined_requests_one_at_a_time(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/later") GET("/b") GET("/c"));
    RIG_AWAIT(rig, rig->id != 0);
    uint64_t first = rig->id;

    struct peer *other = peer_connect(rig);
    peer_send(other, GET("/other"));
    peer_expect(other, "GET /other? .");
    assert_int_equal(rig_counters(rig)->requests, 2);

    rig_reply(rig, first, "first");
    rig_reply(rig, first, "again");
    peer_expect(peer, "\r\n\r\n");
    PEER_EXPECT(peer, "first");
    peer_expect(peer, "\r\n\r\n");
    PEER_EXPECT(peer, "GET /b? .");
    peer_expect(peer, "GET /c? .");
}

static void leaves_the_body_off_for_head(void **state)
{
    struct peer *peer = peer_connect(rig_start(state, (struct net_limits){0}));
    peer_send(peer, "HEAD / HTTP/1.1\r\nHost: h\r\n\r\nHEAD / HTTP/1.1\r\n\r\n");
    peer_expect(peer, "Content-Length: 9\r\n\r\nHTTP/1.1 400 ");
    peer_expect(peer, "\r\n\r\n");
    peer_expect_end(peer);
}

static void invites_an_expected_body_only_if_it_fits(void **state)
{
    struct peer *peer = peer_connect(rig_start(state, (struct net_limits){.body_bytes = 2}));
    peer_send(peer, POST "Expect: 100-Continue\r\nContent-Length: 2\r\n\r\n");
    PEER_EXPECT(peer, "HTTP/1.1 100 Continue\r\n\r\n");
    peer_send(peer, "{}");
    peer_expect(peer, "POST /? {}.");
    peer_send(peer, POST "Expect: 100-continue\r\nContent-Length: 3\r\n\r\n");
    peer_expect_problem(peer, 413, "body_too_large");
}

static void reads_a_chunked_body_a_byte_at_a_time(void **state)
{
    struct peer *peer = peer_connect(rig_start(state, (struct net_limits){0}));
    const char request[] =
        POST "Transfer-Encoding: chunked\r\n\r\n2\r\nxy\r\n1\r\nz\r\n0\r\nA: b\r\n\r\n";
    peer_trickle(peer, request, strlen(request));
    peer_expect(peer, "POST /? xyz.");
}

static void serves_an_h2c_offer_as_plain_http(void **state)
{
    struct peer *peer = peer_connect(rig_start(state, (struct net_limits){0}));
    peer_send(peer, POST "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
                         "HTTP2-Settings: AAEAAEAA\r\nContent-Length: 2\r\n\r\n{}" GET("/next"));
    peer_expect(peer, "POST /? {}.");
    peer_expect(peer, "GET /next? .");
}

static void speaks_http_1_0(void **state)
{
    struct peer *peer = peer_connect(rig_start(state, (struct net_limits){0}));
    peer_send(peer, "GET /a HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\nGET /b HTTP/1.0\r\n\r\n");
    peer_expect(peer, "Connection: keep-alive\r\n\r\nGET /a? .");
    peer_expect(peer, "Connection: close\r\n\r\nGET /b? .");
    peer_expect_end(peer);
}

static void answers_a_client_that_has_half_closed(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/later") GET("/b") "GET /cut");
    shutdown(peer->descriptor, SHUT_WR);
    RIG_AWAIT(rig, rig->id != 0);
    rig_turn(rig);
    rig_turn(rig);
    rig_reply(rig, rig->id, "first");
    peer_expect(peer, "first");
    peer_expect(peer, "GET /b? .");
    peer_expect_problem(peer, 400, "truncated_request");
}

static void lingers_so_that_an_error_is_not_lost(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.close_ms = RIG_PATIENCE_MS});
    struct peer *peer = peer_connect(rig);
    static const char body[RIG_BIG_BYTES];
    peer_send(peer, POST "Content-Length: 99999999\r\n\r\n");
    peer_send_bytes(peer, body, sizeof body);
    peer_expect_problem(peer, 413, "body_too_large");
}

static void refuses_bad_requests_and_what_follows_them(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.header_count = 3});
    struct peer *peer = peer_connect(rig);
    peer_send(peer,
              POST "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n" GET("/"));
    peer_expect_problem(peer, 400, "ambiguous_framing");
    peer = peer_connect(rig);
    peer_send(peer, POST "A: 1\r\nB: 2\r\nC: 3\r\n\r\n");
    peer_expect_problem(peer, 431, "headers_too_large");
    assert_int_equal(rig_counters(rig)->requests, 0);
    assert_int_equal(rig_counters(rig)->problems, 2);
}

static void never_sends_an_injected_header(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/later"));
    RIG_AWAIT(rig, rig->id != 0);
    const struct http_header header = {"Location", "/\r\nSet-Cookie: a=b"};
    http_reply(rig->server, rig->id,
               &(struct http_response){.status = 302, .headers = &header, .header_count = 1});
    peer_expect_problem(peer, 500, "bad_reply");
}

static void ignores_calls_about_a_connection_that_has_gone(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/later"));
    RIG_AWAIT(rig, rig->id != 0);
    uint64_t gone = rig->id;
    peer_reset(peer);
    RIG_AWAIT(rig, rig_counters(rig)->connections == 0);

    peer = peer_connect(rig);
    peer_send(peer, GET("/later"));
    RIG_AWAIT(rig, rig->id != gone);
    rig_reply(rig, gone, "stale");
    assert_false(websocket_accept(rig->server, gone, NULL));
    websocket_send(rig->server, rig->id, "not a socket", 12);
    rig_reply(rig, rig->id, "fresh");
    PEER_EXPECT(peer, "HTTP/1.1 200 OK");
    peer_expect(peer, "\r\n\r\nfresh");
}

static void sends_a_reply_larger_than_the_kernel_takes(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/big") GET("/next"));
    peer_expect(peer, "\r\n\r\n");
    RIG_AWAIT(rig, peer_read(peer) > RIG_BIG_BYTES);
    assert_int_equal(strspn(peer->input.data, "x"), RIG_BIG_BYTES);
    peer_expect(peer, "GET /next? .");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(keeps_a_connection_alive),
        RIG_TEST(answers_pipelined_requests_one_at_a_time),
        RIG_TEST(leaves_the_body_off_for_head),
        RIG_TEST(invites_an_expected_body_only_if_it_fits),
        RIG_TEST(reads_a_chunked_body_a_byte_at_a_time),
        RIG_TEST(serves_an_h2c_offer_as_plain_http),
        RIG_TEST(speaks_http_1_0),
        RIG_TEST(answers_a_client_that_has_half_closed),
        RIG_TEST(lingers_so_that_an_error_is_not_lost),
        RIG_TEST(refuses_bad_requests_and_what_follows_them),
        RIG_TEST(never_sends_an_injected_header),
        RIG_TEST(ignores_calls_about_a_connection_that_has_gone),
        RIG_TEST(sends_a_reply_larger_than_the_kernel_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
