#include "tests/integration/net/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct peer *peer_connect_plain(struct rig *rig)
{
    struct peer *peer = rig->peers;
    while (peer->rig != NULL) {
        assert_true(++peer < rig->peers + RIG_PEERS);
    }
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", net_server_port(rig->server), &address);
    *peer = (struct peer){.rig = rig, .descriptor = socket(AF_INET, SOCK_STREAM, 0)};
    const int on = 1;
    assert_int_equal(setsockopt(peer->descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), 0);
    assert_int_equal(connect(peer->descriptor, (struct sockaddr *)&address, sizeof address), 0);
    return peer;
}

bool peer_shake(struct peer *peer)
{
    if (peer->ssl == NULL) {
        peer->ssl = SSL_new(peer->rig->peer_tls);
    }
    assert_int_equal(fcntl(peer->descriptor, F_SETFL, O_NONBLOCK), 0);
    SSL_set_fd(peer->ssl, peer->descriptor);
    for (;; rig_turn(peer->rig)) {
        ERR_clear_error();
        int status = SSL_connect(peer->ssl);
        if (SSL_get_error(peer->ssl, status) != SSL_ERROR_WANT_READ) {
            return status == 1;
        }
    }
}

struct peer *peer_connect(struct rig *rig)
{
    struct peer *peer = peer_connect_plain(rig);
    assert_true(rig->peer_tls == NULL || peer_shake(peer));
    return peer;
}

struct peer *peer_upgrade(struct rig *rig, const char *path)
{
    struct peer *peer = peer_connect(rig);
    char request[256];
    snprintf(request, sizeof request, "GET %s HTTP/1.1\r\n" HANDSHAKE_HEADERS, path);
    peer_send(peer, request);
    PEER_EXPECT(peer, "HTTP/1.1 101 ");
    peer_expect(peer, HANDSHAKE_ANSWER);
    return peer;
}

void peer_close(struct peer *peer)
{
    if (peer->rig != NULL) {
        SSL_free(peer->ssl);
        close(peer->descriptor);
        buffer_release(&peer->input);
        peer->rig = NULL;
    }
}

void peer_reset(struct peer *peer)
{
    const struct linger none = {.l_onoff = 1};
    assert_int_equal(setsockopt(peer->descriptor, SOL_SOCKET, SO_LINGER, &none, sizeof none), 0);
    peer_close(peer);
}

void peer_send_bytes(struct peer *peer, const char *data, size_t bytes)
{
    for (size_t at = 0; at < bytes;) {
        ssize_t sent = peer->ssl != NULL ? SSL_write(peer->ssl, data + at, (int)(bytes - at))
                                         : send(peer->descriptor, data + at, bytes - at,
                                                MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            at += (size_t)sent;
        } else {
            assert_int_equal(errno, EAGAIN);
            rig_turn(peer->rig);
        }
    }
}

void peer_send(struct peer *peer, const char *text)
{
    peer_send_bytes(peer, text, strlen(text));
}

void peer_trickle(struct peer *peer, const char *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        uint64_t before = rig_counters(peer->rig)->bytes_in;
        peer_send_bytes(peer, data + i, 1);
        RIG_AWAIT(peer->rig, rig_counters(peer->rig)->bytes_in > before);
    }
}

static size_t read_records(struct peer *peer)
{
    char data[SSL3_RT_MAX_PLAIN_LENGTH];
    int bytes;
    ERR_clear_error();
    while ((bytes = SSL_read(peer->ssl, data, sizeof data)) > 0) {
        buffer_append(&peer->input, data, (size_t)bytes);
    }
    int error = SSL_get_error(peer->ssl, bytes);
    peer->ended = error != SSL_ERROR_WANT_READ;
    peer->reset = peer->ended && error != SSL_ERROR_ZERO_RETURN;
    return peer->input.bytes;
}

size_t peer_read(struct peer *peer)
{
    if (peer->ssl != NULL) {
        return read_records(peer);
    }
    char data[64 * 1024];
    ssize_t bytes;
    while ((bytes = recv(peer->descriptor, data, sizeof data, MSG_DONTWAIT)) > 0) {
        buffer_append(&peer->input, data, (size_t)bytes);
    }
    peer->reset = peer->reset || (bytes < 0 && errno != EAGAIN);
    peer->ended = bytes == 0 || peer->reset;
    return peer->input.bytes;
}

void peer_expect(struct peer *peer, const char *text)
{
    for (;; rig_turn(peer->rig)) {
        size_t bytes = peer_read(peer);
        const char *input = buffer_text(&peer->input);
        const char *found = memmem(input, bytes, text, strlen(text));
        if (found != NULL) {
            buffer_consume(&peer->input, (size_t)(found - input) + strlen(text));
            return;
        }
        if (peer->ended) {
            fail_msg("no \"%s\" in \"%.500s\"", text, input);
        }
    }
}

void peer_expect_bytes(struct peer *peer, const char *data, size_t bytes)
{
    RIG_AWAIT(peer->rig, peer_read(peer) >= bytes || peer->ended);
    assert_true(peer->input.bytes >= bytes);
    assert_memory_equal(peer->input.data, data, bytes);
    buffer_consume(&peer->input, bytes);
}

void peer_expect_end(struct peer *peer)
{
    RIG_AWAIT(peer->rig, peer_read(peer) > 0 || peer->ended);
    assert_string_equal(buffer_text(&peer->input), "");
    assert_false(peer->reset);
}

void peer_expect_problem(struct peer *peer, int status, const char *code)
{
    char text[256];
    snprintf(text, sizeof text, "HTTP/1.1 %d ", status);
    peer_expect_bytes(peer, text, strlen(text));
    peer_expect(peer, "Content-Type: application/problem+json\r\n");
    peer_expect(peer, "Connection: close");
    snprintf(text, sizeof text,
             "\r\n\r\n{\"type\":\"about:blank\",\"title\":\"%s\",\"status\":%d,\"code\":\"%s\","
             "\"detail\":\"",
             http_status_text(status), status, code);
    peer_expect(peer, text);
    peer_expect(peer, "\"}");
    peer_expect_end(peer);
}
