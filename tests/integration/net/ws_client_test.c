#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/client/rest_client.h"
#include "api/client/url.h"
#include "api/client/ws_client.h"
#include "tests/integration/net/rig.h"

struct user {
    struct rig *rig;
    struct ws_client *client;
    struct buffer trace;
    int opened;
    int messages;
    int ended;
    bool closed;
    char url[128];
};

static struct user user_start(struct rig *rig)
{
    return (struct user){.rig = rig, .client = ws_client_new(&rig->loop)};
}

static void on_client_closed(void *context)
{
    struct user *user = context;
    assert_false(user->closed);
    user->closed = true;
}

static void user_stop(struct user *user)
{
    ws_client_close(user->client, on_client_closed, user);
    RIG_AWAIT(user->rig, user->closed);
    ws_client_free(user->client);
    buffer_release(&user->trace);
}

static const char *url_of(struct user *user, const char *scheme, const char *path)
{
    snprintf(user->url, sizeof user->url, "%s://%s%s", scheme,
             net_server_address(user->rig->server), path);
    return user->url;
}

static void on_open(void *context)
{
    struct user *user = context;
    user->opened++;
}

static void on_message(void *context, const struct websocket_message *message)
{
    struct user *user = context;
    user->messages++;
    buffer_printf(&user->trace, "%s ", message->data);
}

static void on_closed(void *context, uint16_t code, const char *error)
{
    struct user *user = context;
    user->ended++;
    assert_int_equal(error != NULL, code == WEBSOCKET_LOST);
    buffer_printf(&user->trace, "closed:%d %s", code, error != NULL ? error : "");
}

static uint64_t connect_to(struct user *user, const char *url)
{
    const struct ws_client_options options = {
        .url = url,
        .context = user,
        .on_open = on_open,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    return ws_client_connect(user->client, &options);
}

static void expect_ending(struct user *user, const char *text)
{
    assert_int_equal(user->ended, 0);
    RIG_AWAIT(user->rig, user->ended > 0);
    assert_int_equal(user->ended, 1);
    if (strstr(user->trace.data, text) == NULL) {
        fail_msg("no \"%s\" in \"%s\"", text, user->trace.data);
    }
    buffer_release(&user->trace);
    user->ended = 0;
}

static void parses_urls(void **state)
{
    (void)state;
    struct url url;
    struct buffer target = {0};
    assert_true(url_parse("WS://[::1]:81/a?b#c", "ws", &url, &target));
    assert_string_equal(url.host, "[::1]");
    assert_int_equal(url.port, 81);
    assert_string_equal(target.data, "/a?b");
    buffer_release(&target);
    assert_true(url_parse("ws://h", "ws", &url, &target));
    assert_int_equal(url.port, URL_PORT_NONE);
    assert_false(url.secure);
    assert_string_equal(target.data, "/");
    buffer_release(&target);
    assert_true(url_parse("wsS://h", "ws", &url, NULL));
    assert_true(url.secure);

    const char *const bad[] = {"",          "wsss://h",  "ws://",     "ws://h:65536",
                               "ws://h:-1", "ws://[::1", "ws://h/ a", "ws://h/\r\n"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(url_parse(bad[i], "ws", &url, NULL));
    }
}

static void on_reply(void *context, const struct rest_client_reply *reply)
{
    struct user *user = context;
    user->ended++;
    buffer_printf(&user->trace, "%d %s", reply->status, reply->error != NULL ? reply->error : "");
}

static void expect_rest_reply(struct user *user, const char *url, const char *ending)
{
    struct http_client *client = http_client_new(&user->rig->loop);
    rest_client_send(client, url, "token", json_object(), on_reply, user);
    expect_ending(user, ending);
    http_client_close(client);
    rig_turn(user->rig);
    http_client_free(client);
}

static void explains_a_failure_to_connect(void **state)
{
    struct user user = user_start(rig_start(state, (struct net_limits){0}));
    connect_to(&user, url_of(&user, "ftp", "/"));
    expect_ending(&user, "expected a URL like ws://");
    connect_to(&user, "ws://user@localhost/");
    expect_ending(&user, "expected a URL like ws://");
    expect_rest_reply(&user, url_of(&user, "ftp", "/"), "0 The URL is not a valid http");
    const struct ws_client_options impatient = {
        .url = url_of(&user, "ws", "/later"),
        .timeout_ms = 300,
        .context = &user,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    ws_client_connect(user.client, &impatient);
    expect_ending(&user, " within 300 ms");
    net_server_stop_accepting(user.rig->server);
    connect_to(&user, user.url);
    expect_ending(&user, "cannot connect: connection refused");
    expect_rest_reply(&user, url_of(&user, "http", "/"), "0 Failed to connect to 127.0.0.1");
    user_stop(&user);
}

/* Plays a server that answers one connection with `response` and hangs up. */
static void expect_from_raw_server(struct user *user, const char *response, const char *ending)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address;
    socklen_t bytes = sizeof address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, bytes), 0);
    assert_int_equal(listen(listener, 1), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &bytes), 0);
    snprintf(user->url, sizeof user->url, "ws://127.0.0.1:%d", ntohs(address.sin_port));
    connect_to(user, user->url);
    struct peer peer = {.rig = user->rig};
    RIG_AWAIT(user->rig, (peer.descriptor = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0);
    peer_expect(&peer, "\r\n\r\n");
    peer_send(&peer, response);
    peer_close(&peer);
    close(listener);
    expect_ending(user, ending);
}

static void copes_with_other_servers(void **state)
{
    struct user user = user_start(*state);
    expect_from_raw_server(&user, "HTTP/1.0 200 OK\r\n\r\nall", "(status 200)");
    expect_from_raw_server(&user,
                           "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 201 Created\r\n"
                           "Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
                           "(status 201)");
    expect_from_raw_server(&user, "", "closed without a response");
    expect_from_raw_server(&user, "SSH-2.0\r\n", "not well-formed HTTP");
    expect_from_raw_server(&user, "HTTP/1.1 200 OK\r\nContent-Le", "ended before it was whole");
    expect_from_raw_server(
        &user, "HTTP/1.1 101 X\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" HANDSHAKE_ANSWER,
        "with a wrong handshake");
    user_stop(&user);
}

static void talks_over_a_socket_until_either_side_ends_it(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct user user = user_start(rig);
    uint64_t id = connect_to(&user, url_of(&user, "ws", "/ws"));
    RIG_AWAIT(rig, user.opened == 1);
    ws_client_send(user.client, id, "hi", 2);
    ws_client_send(user.client, id, "close", 5);
    expect_ending(&user, "hi closed:4000");
    rig_expect_trace(rig, "heard hi close closed:4000 ");
    ws_client_send(user.client, id, "late", 4);

    id = connect_to(&user, user.url);
    RIG_AWAIT(rig, user.opened == 2);
    ws_client_disconnect(user.client, id, WEBSOCKET_NORMAL);
    expect_ending(&user, "closed:1000");
    rig_expect_trace(rig, "heard closed:1000 ");

    id = connect_to(&user, user.url);
    RIG_AWAIT(rig, user.opened == 3);
    ws_client_disconnect(user.client, id, WEBSOCKET_LOST);
    expect_ending(&user, "closed:1006");
    rig_expect_trace(rig, "closed:1006 ");

    connect_to(&user, url_of(&user, "ws", "/plain"));
    expect_ending(&user, "did not accept the WebSocket (status 200)");
    user_stop(&user);
}

static void holds_many_sockets(void **state)
{
    enum {
        SOCKETS = 300
    };
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct user user = user_start(rig);
    uint64_t ids[SOCKETS];
    for (int i = 0; i < SOCKETS; i++) {
        ids[i] = connect_to(&user, url_of(&user, "ws", "/ws"));
    }
    RIG_AWAIT(rig, user.opened == SOCKETS);
    for (int i = 0; i < SOCKETS; i++) {
        ws_client_send(user.client, ids[i], "x", 1);
    }
    RIG_AWAIT(rig, user.messages == SOCKETS);
    user_stop(&user);
    assert_int_equal(user.ended, SOCKETS);
}

static void ends_everything_once_when_closed_at_any_turn(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.close_ms = 100});
    for (int turns = 0; turns < 12; turns++) {
        struct user user = user_start(rig);
        connect_to(&user, url_of(&user, "ws", "/later"));
        connect_to(&user, url_of(&user, "ws", "/ws"));
        for (int i = 0; i < turns; i++) {
            rig_turn(rig);
        }
        ws_client_close(user.client, on_client_closed, &user);
        connect_to(&user, user.url);
        assert_int_equal(user.ended, 0);
        user_stop(&user);
        assert_int_equal(user.ended, 3);
    }
}

static void fails_a_socket_started_as_an_empty_client_closes(void **state)
{
    struct user user = user_start(rig_start(state, (struct net_limits){0}));
    ws_client_close(user.client, on_client_closed, &user);
    connect_to(&user, url_of(&user, "ws", "/"));
    expect_ending(&user, "the client is closing");
    user_stop(&user);
}

static void reaches_a_server_on_ipv6(void **state)
{
    struct rig *rig = rig_start_at(state, "[::1]:0", (struct net_limits){0});
    struct user user = user_start(rig);
    connect_to(&user, url_of(&user, "ws", "/"));
    assert_non_null(strstr(user.url, "://[::1]:"));
    expect_ending(&user, "(status 200)");
    expect_rest_reply(&user, url_of(&user, "http", "/"), "200 ");
    assert_string_equal(rig->peer_address, "::1");
    user_stop(&user);
}

static struct user user_start_trusting(struct rig *rig)
{
    assert_int_equal(setenv("SSL_CERT_FILE", rig->certificates->root, 1), 0);
    return user_start(rig);
}

static void connect_securely(struct user *user, const char *host, const char *ending)
{
    snprintf(user->url, sizeof user->url, "wss://%s:%d", host, net_server_port(user->rig->server));
    connect_to(user, user->url);
    expect_ending(user, ending);
}

static void speaks_tls(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct user user = user_start_trusting(rig);
    connect_securely(&user, "localhost", "(status 200)");
    expect_rest_reply(&user, url_of(&user, "https", "/big"), "200 ");
    uint64_t id = connect_to(&user, url_of(&user, "wss", "/ws"));
    RIG_AWAIT(rig, user.opened == 1);
    ws_client_send(user.client, id, "hi", 2);
    ws_client_send(user.client, id, "close", 5);
    expect_ending(&user, "hi closed:4000");
    user_stop(&user);
}

static void reissue(struct rig *rig, const char *names, int days)
{
    char error[NET_ERROR_BYTES];
    certificates_issue(rig->certificates, names, days);
    assert_true(net_server_reload_tls(rig->server, error));
}

static void checks_the_certificate(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    unsetenv("SSL_CERT_FILE");
    struct user user = user_start(rig);
    connect_securely(&user, "localhost", "not trusted: unable to get local issuer certificate");
    expect_rest_reply(&user, url_of(&user, "https", "/"), "unable to get local issuer certificate");
    user_stop(&user);

    user = user_start_trusting(rig);
    reissue(rig, "DNS:other.test", 1);
    connect_securely(&user, "localhost", "not trusted: hostname mismatch");
    connect_securely(&user, "127.0.0.1", "not trusted: IP address mismatch");
    expect_rest_reply(&user, url_of(&user, "https", "/"),
                      "no alternative certificate subject name");
    reissue(rig, "DNS:localhost", -1);
    connect_securely(&user, "localhost", "not trusted: certificate has expired");
    expect_rest_reply(&user, url_of(&user, "https", "/"), "certificate has expired");
    assert_int_equal(rig_counters(rig)->requests, 0);
    user_stop(&user);
}

static void explains_a_server_without_tls(void **state)
{
    struct user user = user_start(rig_start(state, (struct net_limits){0}));
    connect_securely(&user, "127.0.0.1", "TLS failed: the peer does not speak it");
    user_stop(&user);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_urls),
        RIG_TEST(explains_a_failure_to_connect),
        RIG_TEST(copes_with_other_servers),
        RIG_TEST(talks_over_a_socket_until_either_side_ends_it),
        RIG_TEST(holds_many_sockets),
        RIG_TEST(reaches_a_server_on_ipv6),
        RIG_TEST(speaks_tls),
        RIG_TEST(checks_the_certificate),
        RIG_TEST(explains_a_server_without_tls),
        RIG_TEST(ends_everything_once_when_closed_at_any_turn),
        RIG_TEST(fails_a_socket_started_as_an_empty_client_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
