#include <netinet/tcp.h>
#include <string.h>

#include "api/net/ws/ws_conn.h"
#include "engine/base/memory.h"
#include "tests/integration/net/rig.h"

static void reads_a_frame_in_the_packet_of_the_handshake(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    PEER_SEND(peer, "GET /ws HTTP/1.1\r\n" HANDSHAKE_HEADERS "\x81\x82" M "hi\x82\x81" M "x");
    peer_expect(peer, HANDSHAKE_ANSWER);
    PEER_EXPECT(peer, "\x81\x02hi\x82\x01x");
    peer_close(peer);
    rig_expect_trace(rig, "heard hi x closed:1006 ");
}

static void accepts_an_upgrade_later(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    PEER_SEND(peer, "GET /later HTTP/1.1\r\n" HANDSHAKE_HEADERS "\x81\x82" M "hi");
    RIG_AWAIT(rig, rig->id != 0);
    uint64_t *socket = memory_zeroed(1, sizeof *socket);
    *socket = rig->id;
    assert_true(websocket_accept(rig->server, rig->id, socket));
    assert_false(websocket_accept(rig->server, rig->id, socket));
    rig_reply(rig, rig->id, "not a request");
    peer_expect(peer, HANDSHAKE_ANSWER "\x81\x02hi");
}

static void explains_a_refused_upgrade(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_connect(rig);
    peer_send(peer, GET("/ws"));
    peer_expect_problem(peer, 426, "upgrade_required");
    peer = peer_connect(rig);
    peer_send(peer, "GET /ws HTTP/1.1\r\nSec-WebSocket-Version: 8\r\n" HANDSHAKE_HEADERS);
    peer_expect(peer, "Sec-WebSocket-Version: 13\r\n");
    peer = peer_connect(rig);
    peer_send(peer, "POST /ws HTTP/1.1\r\n" HANDSHAKE_HEADERS);
    peer_expect_problem(peer, 400, "bad_handshake");
    peer = peer_connect(rig);
    peer_send(peer, "GET /ws HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: short\r\n\r\n");
    peer_expect_problem(peer, 400, "bad_handshake");
    rig_expect_trace(rig, "");
}

static void answers_a_ping_between_fragments_that_trickle_in(void **state)
{
    struct peer *peer = peer_upgrade(rig_start(state, (struct net_limits){0}), "/ws");
    const char frames[] = "\x01\x81" M "x\x89\x81" M "p\x80\x81" M "y";
    peer_trickle(peer, frames, sizeof frames - 1);
    PEER_EXPECT(peer, "\x8a\x01p\x81\x02xy");
}

static void echoes_the_close_of_a_peer(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    PEER_SEND(peer, "\x89\x80" M);
    PEER_EXPECT(peer, "\x8a\x00");
    PEER_SEND(peer, "\x81\x81" M "x\x88\x82" M "\x0b\xb8\x81\x81" M "y");
    PEER_EXPECT(peer, "\x81\x01x\x88\x02\x0b\xb8");
    peer_expect_end(peer);
    peer_close(peer);
    rig_expect_trace(rig, "heard heard x closed:3000 ");
}

static void closes_first_and_drops_later_messages(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.close_ms = 100});
    struct peer *peer = peer_upgrade(rig, "/ws");
    PEER_SEND(peer, "\x81\x85" M "close\x81\x81" M "x");
    PEER_EXPECT(peer, "\x88\x05\x0f\xa0"
                      "bye");
    websocket_send(rig->server, rig->id, "y", 1);
    /* The peer never answers. */
    rig_expect_trace(rig, "heard close closed:4000 ");
    peer_expect_end(peer);
}

static void names_a_fault_in_its_close_frame(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){.message_bytes = 4});
    struct peer *peer = peer_upgrade(rig, "/ws");
    PEER_SEND(peer, "\x81\x85" M "12345");
    PEER_EXPECT(peer, "\x88\x18\x03\xf1the message is too big");
    peer_expect_end(peer);
    peer_close(peer);
    rig_expect_trace(rig, "heard closed:1009 ");

    peer = peer_upgrade(rig, "/ws");
    PEER_SEND(peer, "\x81\x01x");
    peer_expect(peer, "\x03\xea");
    peer_close(peer);
    rig_expect_trace(rig, "heard closed:1002 ");
    assert_int_equal(rig_counters(rig)->bad_frames, 2);
}

static void holds_frames_and_a_close_while_paused(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    PEER_SEND(peer, "\x81\x85" M "pause\x81\x81" M "x\x88\x80" M);
    shutdown(peer->descriptor, SHUT_WR);
    RIG_AWAIT(rig, rig_counters(rig)->messages_in > 0);
    websocket_send(rig->server, rig->id, "w", 1);
    PEER_EXPECT(peer, "\x81\x01w");
    websocket_resume(rig->server, rig->id);
    assert_string_equal(rig->trace.data, "heard pause ");
    PEER_EXPECT(peer, "\x81\x01x\x88\x00");
    rig_expect_trace(rig, "heard pause x closed:1005 ");
}

static void reports_a_reset_while_paused(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    peer_reset(peer_upgrade(rig, "/paused"));
    rig_expect_trace(rig, "closed:1006 ");
    websocket_resume(rig->server, rig->id);
}

static void stops_reading_a_paused_socket(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/paused");
    uint64_t id = rig->id;
    enum {
        MESSAGES = 8000
    };
    for (int i = 0; i < MESSAGES; i++) {
        PEER_SEND(peer, "\x81\x81" M "x");
    }
    peer_upgrade(rig, "/ws");
    RIG_AWAIT(rig, rig_counters(rig)->bytes_in >= STREAM_READ_BYTES);
    for (int i = 0; i < 10; i++) {
        rig_turn(rig);
    }
    assert_true(rig_counters(rig)->bytes_in < 2 * (uint64_t)STREAM_READ_BYTES + 1024);
    websocket_resume(rig->server, id);
    RIG_AWAIT(rig, rig_counters(rig)->messages_in == MESSAGES);
}

static void serves_others_during_a_flood(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *flooder = peer_upgrade(rig, "/ws");
    struct peer *player = peer_upgrade(rig, "/ws");
    enum {
        MESSAGES = 8000
    };
    struct buffer flood = {0};
    for (int i = 0; i < MESSAGES; i++) {
        buffer_append(&flood, "\x81\x80" M, 6);
    }
    peer_send_bytes(flooder, flood.data, flood.bytes);
    buffer_release(&flood);
    PEER_SEND(player, "\x81\x81" M "x");
    while (rig_counters(rig)->messages_in < MESSAGES + 1) {
        uint64_t before = rig_counters(rig)->messages_in;
        rig_turn(rig);
        assert_in_range(rig_counters(rig)->messages_in - before, 0, 2 * WS_CONN_BATCH_FRAMES + 1);
    }
    assert_true(strchr(rig->trace.data, 'x') - rig->trace.data < MESSAGES / 2);
}

static void gathers_the_sends_of_a_turn_into_one_write(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    uint64_t writes = rig_counters(rig)->writes;
    for (char text[] = "x"; text[0] <= 'z'; text[0]++) {
        websocket_send(rig->server, rig->id, text, 1);
    }
    PEER_EXPECT(peer, "\x81\x01x\x81\x01y\x81\x01z");
    assert_int_equal(rig_counters(rig)->writes, writes + 1);
}

static void send_from(uv_handle_t *handle)
{
    struct rig *rig = handle->data;
    websocket_send(rig->server, rig->id, "x", 1);
    uv_close(handle, NULL);
}

static void on_timer(uv_timer_t *timer)
{
    send_from((uv_handle_t *)timer);
}

static void on_prepare(uv_prepare_t *prepare)
{
    if (prepare->data != NULL) {
        send_from((uv_handle_t *)prepare);
    }
}

static void on_check(uv_check_t *check)
{
    send_from((uv_handle_t *)check);
}

/* Turns the loop only as long as it would not block by itself. */
static void expect_sent_before_blocking(struct peer *peer)
{
    do {
        rig_turn(peer->rig);
    } while (uv_backend_timeout(&peer->rig->loop) == 0);
    char frame[3];
    const struct timeval patience = {.tv_sec = RIG_PATIENCE_MS / 1000};
    setsockopt(peer->descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    assert_int_equal(recv(peer->descriptor, frame, sizeof frame, MSG_WAITALL), sizeof frame);
}

static void writes_before_the_loop_blocks(void **state)
{
    /* libuv runs the newest prepare handle first, so this one comes after the server's flush. */
    struct rig *rig = *state;
    uv_prepare_t prepare = {0};
    uv_prepare_init(&rig->loop, &prepare);
    uv_prepare_start(&prepare, on_prepare);

    rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    uv_timer_t timer = {.data = rig};
    uv_timer_init(&rig->loop, &timer);
    uv_timer_start(&timer, on_timer, 0, 0);
    expect_sent_before_blocking(peer);

    prepare.data = rig;
    expect_sent_before_blocking(peer);

    uv_check_t check = {.data = rig};
    uv_check_init(&rig->loop, &check);
    uv_check_start(&check, on_check);
    expect_sent_before_blocking(peer);
}

static void closes_a_slow_reader(void **state)
{
    struct rig *rig =
        rig_start(state, (struct net_limits){.queued_bytes = 1024, .close_ms = RIG_PATIENCE_MS});
    struct peer *peer = peer_upgrade(rig, "/ws");
    static const char data[4096];
    for (size_t sent = 0; rig_counters(rig)->slow_readers == 0; sent += sizeof data) {
        assert_true(sent < 8 * (size_t)RIG_BIG_BYTES);
        websocket_send_binary(rig->server, rig->id, data, sizeof data);
    }
    /* Past the bound in one turn, but only once the kernel was full. */
    assert_true(rig_counters(rig)->messages_out > 2);
    assert_int_equal(rig->trace.bytes, 0);
    peer_expect(peer, "\x88\x14\x03\xf0reading too slowly");
    peer_close(peer);
    rig_expect_trace(rig, "closed:1008 ");
}

static void turns_off_the_delay_of_small_writes(void **state)
{
    struct rig *rig = rig_start(state, (struct net_limits){0});
    struct peer *peer = peer_upgrade(rig, "/ws");
    int found = 0;
    for (int descriptor = 0; descriptor < peer->descriptor + 16; descriptor++) {
        int on = 0;
        socklen_t bytes = sizeof on;
        found += getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, &bytes) == 0 && on;
    }
    assert_int_equal(found, 2); /* both ends */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(reads_a_frame_in_the_packet_of_the_handshake),
        RIG_TEST(accepts_an_upgrade_later),
        RIG_TEST(explains_a_refused_upgrade),
        RIG_TEST(answers_a_ping_between_fragments_that_trickle_in),
        RIG_TEST(echoes_the_close_of_a_peer),
        RIG_TEST(closes_first_and_drops_later_messages),
        RIG_TEST(names_a_fault_in_its_close_frame),
        RIG_TEST(holds_frames_and_a_close_while_paused),
        RIG_TEST(reports_a_reset_while_paused),
        RIG_TEST(stops_reading_a_paused_socket),
        RIG_TEST(serves_others_during_a_flood),
        RIG_TEST(gathers_the_sends_of_a_turn_into_one_write),
        RIG_TEST(writes_before_the_loop_blocks),
        RIG_TEST(closes_a_slow_reader),
        RIG_TEST(turns_off_the_delay_of_small_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
