/* A server with a small application on it, and raw loopback sockets to talk to it, on one thread.
 *
 *   /later   is left for the test to answer      /ws      upgrades, and echoes messages
 *   /big     answers with RIG_BIG_BYTES          /paused  the same, paused from the start
 *   others   answer "METHOD PATH?QUERY BODY."
 *
 * The message "pause" pauses its socket, and "close" closes it with 4000. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/net/buffer.h"
#include "api/net/server.h"
#include "tests/integration/net/certificate.h"

enum {
    RIG_PEERS = 160,
    RIG_BIG_BYTES = 12 * 1024 * 1024,
    RIG_PATIENCE_MS = 30000
};

struct peer {
    struct rig *rig;
    int descriptor;
    SSL *ssl; /* or NULL */
    struct buffer input;
    bool ended;
    bool reset; /* or TLS ended without close_notify */
};

struct rig {
    uv_loop_t loop;
    uint64_t give_up_ms;
    struct certificates *certificates; /* these two with TLS */
    SSL_CTX *peer_tls;
    struct net_server_options options;
    struct net_server *server;
    bool server_closed;
    struct peer peers[RIG_PEERS];

    /* What the application has seen. */
    uint64_t id; /* of the last request */
    char peer_address[64];
    struct buffer trace; /* "heard ", "MESSAGE " and "closed:CODE " */
};

int rig_setup(void **state);
int rig_teardown(void **state); /* fails if anything is left on the loop */

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

struct rig *rig_start(void **state, struct net_limits limits);
struct rig *rig_start_at(void **state, const char *listen, struct net_limits limits);
struct rig *rig_start_tls(void **state, struct net_limits limits);
void rig_close_server(struct rig *rig);
const struct net_counters *rig_counters(const struct rig *rig);
void rig_reply(struct rig *rig, uint64_t id, const char *body);

/* One turn of the loop. Fails the test once it has run for RIG_PATIENCE_MS. */
void rig_turn(struct rig *rig);

#define RIG_AWAIT(rig, condition) \
    while (!(condition)) {        \
        rig_turn(rig);            \
    }

/* Waits until no WebSocket is open, and compares the trace. */
void rig_expect_trace(struct rig *rig, const char *expected);

/* With a TLS server, the first also shakes hands. */
struct peer *peer_connect(struct rig *rig);
struct peer *peer_connect_plain(struct rig *rig);
/* On false, OpenSSL's error queue says why. */
bool peer_shake(struct peer *peer);
struct peer *peer_upgrade(struct rig *rig, const char *path);
void peer_close(struct peer *peer);
void peer_reset(struct peer *peer);

/* The loop turns only if the kernel has no room. */
void peer_send_bytes(struct peer *peer, const char *data, size_t bytes);
void peer_send(struct peer *peer, const char *text);
/* A byte per read of the server's. */
void peer_trickle(struct peer *peer, const char *data, size_t bytes);

/* Takes in what has arrived, without turning the loop. Returns how much is held. */
size_t peer_read(struct peer *peer);
/* Consumes input up to the end of the next `text`. */
void peer_expect(struct peer *peer, const char *text);
/* Consumes exactly these bytes. */
void peer_expect_bytes(struct peer *peer, const char *data, size_t bytes);
/* No more bytes, then an orderly end. */
void peer_expect_end(struct peer *peer);
/* A problem document, then the end. */
void peer_expect_problem(struct peer *peer, int status, const char *code);

#define PEER_SEND(peer, literal) peer_send_bytes(peer, literal, sizeof(literal) - 1)
#define PEER_EXPECT(peer, literal) peer_expect_bytes(peer, literal, sizeof(literal) - 1)

#define GET(path) "GET " path " HTTP/1.1\r\nHost: h\r\n\r\n"
#define POST "POST / HTTP/1.1\r\nHost: h\r\n"

/* The key and its answer are the example in RFC 6455. */
#define HANDSHAKE_HEADERS                                                  \
    "host: h\r\nconnection: keep-alive, Upgrade\r\nupgrade: WebSocket\r\n" \
    "sec-websocket-version: 13\r\nsec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
#define HANDSHAKE_ANSWER "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n"
/* A mask of zeros keeps the payloads readable. */
#define M "\0\0\0\0"
