#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "api/net/ws/ws_conn.h"
#include "tests/integration/net/rig.h"

static void expect_echo(struct peer *peer)
{
    PEER_SEND(peer, "\x81\x81" M "x");
    PEER_EXPECT(peer, "\x81\x01x");
}

static long serial_of(const struct peer *peer)
{
    return ASN1_INTEGER_get(X509_get0_serialNumber(SSL_get0_peer_certificate(peer->ssl)));
}

/* A client's first flight, for the test to send as it likes. */
static struct buffer make_hello(struct rig *rig)
{
    SSL *ssl = SSL_new(rig->peer_tls);
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    assert_int_equal(SSL_connect(ssl), -1);
    char *data;
    long bytes = BIO_get_mem_data(SSL_get_wbio(ssl), &data);
    struct buffer hello = {0};
    buffer_append(&hello, data, (size_t)bytes);
    SSL_free(ssl);
    return hello;
}

static void serves_both_versions_and_says_close_notify(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    for (int version = TLS1_2_VERSION; version <= TLS1_3_VERSION; version++) {
        SSL_CTX_set_max_proto_version(rig->peer_tls, version);
        struct peer *peer = peer_connect(rig);
        assert_int_equal(SSL_version(peer->ssl), version);
        peer_send(peer, GET("/a") "GET /b HTTP/1.0\r\n\r\n");
        peer_expect(peer, "GET /a? .");
        peer_expect(peer, "GET /b? .");
        peer_expect_end(peer);

        peer = peer_upgrade(rig, "/ws");
        expect_echo(peer);
        PEER_SEND(peer, "\x88\x80" M);
        PEER_EXPECT(peer, "\x88\x00");
        peer_expect_end(peer);
    }
    assert_int_equal(rig_counters(rig)->tls_handshakes, 4);
    assert_int_equal(rig_counters(rig)->tls_failures, 0);
}

static void says_close_notify_to_an_idle_peer_and_answers_one(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){.idle_ms = 100});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/"));
    peer_expect(peer, "GET /? .");
    peer_expect_end(peer);

    peer = peer_connect(rig);
    peer_send(peer, GET("/last"));
    SSL_shutdown(peer->ssl);
    peer_expect(peer, "GET /last? .");
    peer_expect_end(peer);
}

static void carries_large_bodies_both_ways(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    struct buffer body = {0};
    for (int i = 0; i < 10000; i++) {
        buffer_printf(&body, "%05d,", i);
    }
    peer_send(peer, POST "Content-Length: 60000\r\n\r\n");
    peer_send(peer, body.data);
    peer_expect(peer, body.data);
    buffer_release(&body);

    peer_send(peer, "GET /big HTTP/1.0\r\n\r\n");
    peer_expect(peer, "\r\n\r\n");
    RIG_AWAIT(rig, peer_read(peer) > RIG_BIG_BYTES || peer->ended);
    assert_int_equal(strspn(peer->input.data, "x"), RIG_BIG_BYTES);
    assert_false(peer->reset);
}

static void reads_records_that_trickle_in(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *raw = peer_connect_plain(rig);
    struct buffer hello = make_hello(rig);
    peer_trickle(raw, hello.data, hello.bytes);
    buffer_release(&hello);
    PEER_EXPECT(raw, "\x16\x03\x03");
}

static void expect_alert(struct rig *rig, int reason)
{
    struct peer *peer = peer_connect_plain(rig);
    assert_false(peer_shake(peer));
    assert_int_equal(ERR_GET_REASON(ERR_peek_error()), reason);
    peer_close(peer);
}

static void refuses_old_versions_and_weak_ciphers(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    SSL_CTX_set_max_proto_version(rig->peer_tls, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(rig->peer_tls, "ECDHE-ECDSA-AES128-SHA:@SECLEVEL=0");
    expect_alert(rig, SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE);
    SSL_CTX_set_min_proto_version(rig->peer_tls, TLS1_VERSION);
    SSL_CTX_set_max_proto_version(rig->peer_tls, TLS1_1_VERSION);
    expect_alert(rig, SSL_R_TLSV1_ALERT_PROTOCOL_VERSION);
    assert_int_equal(rig_counters(rig)->tls_failures, 2);
}

static void agrees_only_on_http_1_1(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    static const unsigned char offer[] = "\x02h2\x08http/1.1";
    SSL_CTX_set_alpn_protos(rig->peer_tls, offer, sizeof offer - 1);
    const unsigned char *chosen;
    unsigned int bytes;
    SSL_get0_alpn_selected(peer_connect(rig)->ssl, &chosen, &bytes);
    assert_int_equal(bytes, 8);
    assert_memory_equal(chosen, "http/1.1", 8);
    SSL_CTX_set_alpn_protos(rig->peer_tls, offer, 3);
    expect_alert(rig, SSL_R_TLSV1_ALERT_NO_APPLICATION_PROTOCOL);
}

static void resumes_a_session(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *first = peer_upgrade(rig, "/ws");
    struct peer *second = peer_connect_plain(rig);
    second->ssl = SSL_new(rig->peer_tls);
    SSL_set_session(second->ssl, SSL_get_session(first->ssl));
    assert_true(peer_shake(second));
    assert_true(SSL_session_reused(second->ssl));
}

static void closes_on_a_renegotiation(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    SSL_CTX_set_max_proto_version(rig->peer_tls, TLS1_2_VERSION);
    struct peer *peer = peer_upgrade(rig, "/ws");
    assert_int_equal(SSL_renegotiate(peer->ssl), 1);
    SSL_do_handshake(peer->ssl);
    rig_expect_trace(rig, "closed:1006 ");
    assert_int_equal(rig_counters(rig)->tls_failures, 1);
}

static void update_keys(struct peer *peer, int times)
{
    BIO *socket = SSL_get_wbio(peer->ssl);
    BIO_up_ref(socket);
    SSL_set0_wbio(peer->ssl, BIO_new(BIO_s_mem()));
    for (int i = 0; i < times; i++) {
        assert_int_equal(SSL_key_update(peer->ssl, SSL_KEY_UPDATE_REQUESTED), 1);
        assert_int_equal(SSL_do_handshake(peer->ssl), 1);
    }
    char *data;
    long bytes = BIO_get_mem_data(SSL_get_wbio(peer->ssl), &data);
    assert_int_equal(BIO_write(socket, data, (int)bytes), bytes);
    SSL_set0_wbio(peer->ssl, socket);
}

static void follows_key_updates_up_to_a_bound(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    for (int i = 0; i < 2; i++) {
        update_keys(peer, TLS_CONTROL_MESSAGES);
        expect_echo(peer);
    }
    update_keys(peer, TLS_CONTROL_MESSAGES + 1);
    rig_expect_trace(rig, "heard x heard x closed:1006 ");
}

static void closes_on_a_damaged_record(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    static const char record[5 + 32] = "\x17\x03\x03\x00\x20";
    assert_int_equal(write(peer->descriptor, record, sizeof record), sizeof record);
    rig_expect_trace(rig, "closed:1006 ");
    assert_int_equal(rig_counters(rig)->tls_failures, 1);
}

static void closes_cleanly_on_what_is_not_a_hello(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *peer = peer_connect_plain(rig);
    static const char body[3 * STREAM_READ_BYTES];
    peer_send(peer, POST "Content-Length: 49152\r\n\r\n");
    peer_send_bytes(peer, body, sizeof body);
    peer_expect_end(peer);

    peer = peer_connect_plain(rig);
    PEER_SEND(peer, "\x16\x03\x01\x00\x04\x01\x01\xff\xff"); /* announces 128 KiB */
    peer_expect_end(peer);
    assert_int_equal(rig_counters(rig)->tls_failures, 2);
    assert_int_equal(rig_counters(rig)->requests, 0);
}

static void counts_the_handshake_against_the_request(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){.request_ms = 100});
    struct peer *silent = peer_connect_plain(rig);
    struct peer *partial = peer_connect_plain(rig);
    struct peer *unfinished = peer_connect_plain(rig);
    struct buffer hello = make_hello(rig);
    peer_send_bytes(partial, hello.data, hello.bytes - 1);
    peer_send_bytes(unfinished, hello.data, hello.bytes);
    buffer_release(&hello);
    peer_expect_end(silent);
    peer_expect_end(partial);
    PEER_EXPECT(unfinished, "\x16");
    RIG_AWAIT(rig, rig_counters(rig)->connections == 0);
}

static void serves_a_socket_during_a_flood_of_handshakes(void **state)
{
    enum {
        FLOOD = 100
    };
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *player = peer_upgrade(rig, "/ws");
    struct buffer hello = make_hello(rig);
    struct peer *flood[FLOOD];
    for (int i = 0; i < FLOOD; i++) {
        flood[i] = peer_connect_plain(rig);
        peer_send_bytes(flood[i], hello.data, hello.bytes);
    }
    buffer_release(&hello);
    const struct net_counters *counters = rig_counters(rig);
    uint64_t first = counters->writes;
    RIG_AWAIT(rig, counters->writes > first);
    expect_echo(player);
    assert_true(counters->writes - first < FLOOD / 2);
    while (counters->writes - first < FLOOD + 1) {
        uint64_t before = counters->writes;
        rig_turn(rig);
        assert_in_range(counters->writes - before, 0, FAIR_COSTLY_PER_TURN);
    }
    for (int i = 0; i < FLOOD; i++) {
        PEER_EXPECT(flood[i], "\x16");
    }
}

static void handles_a_batch_of_messages_a_turn(void **state)
{
    enum {
        MESSAGES = 8000
    };
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    struct buffer flood = {0};
    for (int i = 0; i < MESSAGES; i++) {
        buffer_append(&flood, "\x81\x80" M, 6);
    }
    peer_send_bytes(peer, flood.data, flood.bytes);
    buffer_release(&flood);
    while (rig_counters(rig)->messages_in < MESSAGES) {
        uint64_t before = rig_counters(rig)->messages_in;
        rig_turn(rig);
        assert_in_range(rig_counters(rig)->messages_in - before, 0, 2 * WS_CONN_BATCH_FRAMES);
    }
}

static void closes_a_slow_reader(void **state)
{
    struct rig *rig = rig_start_tls(
        state, (struct net_limits){.queued_bytes = 1024, .close_ms = RIG_PATIENCE_MS});
    struct peer *peer = peer_upgrade(rig, "/ws");
    static const char data[4096];
    for (size_t sent = 0; rig_counters(rig)->slow_readers == 0; sent += sizeof data) {
        assert_true(sent < 8 * (size_t)RIG_BIG_BYTES);
        websocket_send_binary(rig->server, rig->id, data, sizeof data);
    }
    peer_expect(peer, "\x88\x14\x03\xf0reading too slowly");
}

static void makes_room_and_refuses_through_tls(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){.connections = 1});
    struct peer *stalled = peer_connect_plain(rig);
    struct peer *stranger = peer_upgrade(rig, "/ws");
    peer_expect_end(stalled);
    struct peer *player = peer_upgrade(rig, "/ws");
    PEER_EXPECT(stranger, "\x88\x14\x03\xf5the server is full");
    peer_expect_end(stranger);
    websocket_protect(rig->server, rig->id, true);
    peer_expect_problem(peer_connect(rig), 503, "too_many_connections");
    expect_echo(player);
}

static void reloads_without_disturbing_anyone(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct peer *old = peer_upgrade(rig, "/ws");
    certificates_issue(rig->certificates, "DNS:localhost", 1);
    char error[NET_ERROR_BYTES];
    assert_true(net_server_reload_tls(rig->server, error));
    assert_int_equal(serial_of(peer_connect(rig)), rig->certificates->serial);
    assert_int_not_equal(serial_of(old), rig->certificates->serial);
    expect_echo(old);
}

/* Neither a start nor a reload takes the files, and the running server keeps its certificate. */
static void expect_unusable(struct rig *rig, long serial, const char *path, const char *reason)
{
    char expected[NET_ERROR_BYTES];
    snprintf(expected, sizeof expected, "cannot use the TLS %s %s: %s",
             path == rig->certificates->key ? "key" : "certificate", path, reason);
    char error[NET_ERROR_BYTES];
    assert_false(net_server_reload_tls(rig->server, error));
    assert_string_equal(error, expected);
    assert_null(net_server_start(&rig->loop, &rig->options, error));
    assert_string_equal(error, expected);
    struct peer *peer = peer_connect(rig);
    assert_int_equal(serial_of(peer), serial);
    peer_close(peer);
}

static void explains_files_that_it_cannot_use(void **state)
{
    struct rig *rig = rig_start_tls(state, (struct net_limits){0});
    struct certificates *files = rig->certificates;
    long serial = files->serial;
    certificates_issue(files, "DNS:localhost", 1);
    certificates_write_key(files, EVP_EC_gen("P-256"), NULL);
    expect_unusable(rig, serial, files->key, "it does not match the certificate");
    certificates_write_key(files, EVP_PKEY_Q_keygen(NULL, NULL, "ED25519"), NULL);
    expect_unusable(rig, serial, files->key, "it does not match the certificate");
    certificates_write_key(files, EVP_EC_gen("P-256"), "secret");
    expect_unusable(rig, serial, files->key, "it is encrypted; give one without a passphrase");
    assert_int_equal(truncate(files->key, 40), 0);
    expect_unusable(rig, serial, files->key, "it is not a PEM private key");
    unlink(files->key);
    expect_unusable(rig, serial, files->key, "No such file or directory");
    assert_int_equal(truncate(files->chain, 40), 0);
    expect_unusable(rig, serial, files->chain, "it is not a chain of PEM certificates");
    unlink(files->chain);
    expect_unusable(rig, serial, files->chain, "No such file or directory");

    char error[NET_ERROR_BYTES];
    rig->options.tls_key = NULL;
    assert_null(net_server_start(&rig->loop, &rig->options, error));
    assert_string_equal(error, "TLS needs both a certificate and a key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(serves_both_versions_and_says_close_notify),
        RIG_TEST(says_close_notify_to_an_idle_peer_and_answers_one),
        RIG_TEST(carries_large_bodies_both_ways),
        RIG_TEST(reads_records_that_trickle_in),
        RIG_TEST(refuses_old_versions_and_weak_ciphers),
        RIG_TEST(agrees_only_on_http_1_1),
        RIG_TEST(resumes_a_session),
        RIG_TEST(closes_on_a_renegotiation),
        RIG_TEST(follows_key_updates_up_to_a_bound),
        RIG_TEST(closes_on_a_damaged_record),
        RIG_TEST(closes_cleanly_on_what_is_not_a_hello),
        RIG_TEST(counts_the_handshake_against_the_request),
        RIG_TEST(serves_a_socket_during_a_flood_of_handshakes),
        RIG_TEST(handles_a_batch_of_messages_a_turn),
        RIG_TEST(closes_a_slow_reader),
        RIG_TEST(makes_room_and_refuses_through_tls),
        RIG_TEST(reloads_without_disturbing_anyone),
        RIG_TEST(explains_files_that_it_cannot_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
