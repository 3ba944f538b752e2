/* RFC 6455 over a real socket, by the numbered groups of the Autobahn suite. */
#include <string.h>

#include "api/net/ws/frame.h"
#include "tests/integration/net/rig.h"

enum {
    FINAL = 0x80,
    TEXT = FINAL | FRAME_TEXT,
    BINARY = FINAL | FRAME_BINARY,
    CLOSE = FINAL | FRAME_CLOSE,
    PING = FINAL | FRAME_PING,
    PONG = FINAL | FRAME_PONG,
    LARGEST_BYTES = 16 * 1024 * 1024,
};

static struct rig *start(void **state)
{
    return rig_start(
        state, (struct net_limits){.message_bytes = LARGEST_BYTES, .queued_bytes = LARGEST_BYTES});
}

static struct buffer make_frame(int first_byte, const char *payload, size_t bytes, bool masked)
{
    static const uint8_t mask[] = {0x12, 0x9a, 0xff, 0x07};
    struct buffer wire = {0};
    frame_write(&wire, FRAME_BINARY, payload, bytes, masked ? mask : NULL);
    wire.data[0] = (char)first_byte;
    return wire;
}

static void send_frame(struct peer *peer, int first_byte, const char *payload, size_t bytes)
{
    struct buffer wire = make_frame(first_byte, payload, bytes, true);
    peer_send_bytes(peer, wire.data, wire.bytes);
    buffer_release(&wire);
}

static void expect_frame(struct peer *peer, int first_byte, const char *payload, size_t bytes)
{
    struct buffer wire = make_frame(first_byte, payload, bytes, false);
    peer_expect_bytes(peer, wire.data, wire.bytes);
    buffer_release(&wire);
}

/* A close frame with `code`, and the server is the first to end the connection. */
static void expect_close(struct peer *peer, int code)
{
    PEER_EXPECT(peer, "\x88");
    RIG_AWAIT(peer->rig, peer_read(peer) > FRAME_CONTROL_BYTES + 1 || peer->ended);
    const uint8_t *rest = (const uint8_t *)peer->input.data;
    assert_int_equal(peer->input.bytes, rest[0] + 1);
    assert_int_equal(rest[1] << 8 | rest[2], code);
    assert_false(peer->reset);
    peer_close(peer);
}

/* What came before the frame is answered, and what comes after is not. */
static void expect_ending(struct rig *rig, int first_byte, const char *payload, size_t bytes,
                          int code)
{
    struct peer *peer = peer_upgrade(rig, "/ws");
    send_frame(peer, TEXT, "before", 6);
    send_frame(peer, first_byte, payload, bytes);
    send_frame(peer, PING, "after", 5);
    send_frame(peer, TEXT, "after", 5);
    send_frame(peer, CLOSE, "", 0);
    expect_frame(peer, TEXT, "before", 6);
    expect_close(peer, code);
}

static void groups_1_9_and_10_echo_every_size_whole_and_in_fragments(void **state)
{
    struct peer *peer = peer_upgrade(start(state), "/ws");
    struct buffer data = {0};
    memset(buffer_extend(&data, LARGEST_BYTES), '*', LARGEST_BYTES);
    const size_t sizes[] = {0, 125, 126, 127, 128, 65535, 65536, LARGEST_BYTES};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        for (int kind = TEXT; kind <= BINARY; kind++) {
            send_frame(peer, kind, data.data, sizes[i]);
            expect_frame(peer, kind, data.data, sizes[i]);
        }
    }
    const size_t fragment_sizes[] = {64, 1300, 65536};
    for (size_t i = 0; i < sizeof fragment_sizes / sizeof fragment_sizes[0]; i++) {
        for (int fragment = 0; fragment < 64; fragment++) {
            int first_byte = fragment == 0 ? FRAME_TEXT : fragment == 63 ? FINAL : 0;
            send_frame(peer, first_byte, data.data, fragment_sizes[i]);
        }
        expect_frame(peer, TEXT, data.data, 64 * fragment_sizes[i]);
    }
    buffer_release(&data);
}

static void group_2_answers_each_ping_and_ignores_pongs(void **state)
{
    struct rig *rig = start(state);
    struct peer *peer = peer_upgrade(rig, "/ws");
    char data[FRAME_CONTROL_BYTES + 1];
    memset(data, 0xfe, sizeof data);
    for (size_t bytes = 0; bytes <= FRAME_CONTROL_BYTES; bytes++) {
        send_frame(peer, PONG, data, bytes);
        send_frame(peer, PING, data, bytes);
    }
    for (size_t bytes = 0; bytes <= FRAME_CONTROL_BYTES; bytes++) {
        expect_frame(peer, PONG, data, bytes);
    }
    expect_ending(rig, PING, data, sizeof data, 1002);
}

static void groups_3_and_4_fail_on_reserved_bits_and_opcodes(void **state)
{
    struct rig *rig = start(state);
    for (int bits = 1; bits <= 7; bits++) {
        expect_ending(rig, TEXT | bits << 4, "x", 1, 1002);
        expect_ending(rig, PING | bits << 4, "x", 1, 1002);
        expect_ending(rig, CLOSE | bits << 4, "", 0, 1002);
    }
    for (int opcode = 3; opcode <= 7; opcode++) {
        expect_ending(rig, FINAL | opcode, "", 0, 1002);
        expect_ending(rig, FINAL | (opcode + 8), "x", 1, 1002);
    }
}

static void group_5_keeps_the_rules_of_fragments(void **state)
{
    struct rig *rig = start(state);
    expect_ending(rig, FRAME_PING, "x", 1, 1002);
    expect_ending(rig, FRAME_PONG, "x", 1, 1002);
    expect_ending(rig, FRAME_CONTINUATION, "x", 1, 1002);
    expect_ending(rig, FINAL | FRAME_CONTINUATION, "x", 1, 1002);

    struct peer *peer = peer_upgrade(rig, "/ws");
    send_frame(peer, FRAME_TEXT, "", 0);
    send_frame(peer, PING, "1", 1);
    expect_frame(peer, PONG, "1", 1);
    send_frame(peer, FRAME_CONTINUATION, "middle", 6);
    send_frame(peer, FINAL, "", 0);
    expect_frame(peer, TEXT, "middle", 6);
    send_frame(peer, FRAME_TEXT, "a", 1);
    send_frame(peer, TEXT, "b", 1);
    expect_close(peer, 1002);
}

static void group_6_checks_text_as_it_arrives(void **state)
{
    struct rig *rig = start(state);
    struct peer *peer = peer_upgrade(rig, "/ws");
    /* U+0000, the edges of each length and of the surrogates, and noncharacters. */
    const char valid[] = "\0\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80\xed\x9f\xbf\xee\x80\x80\xef\xbf\xbe"
                         "\xef\xbf\xbf\xf0\x90\x80\x80\xf4\x8f\xbf\xbf";
    for (size_t i = 0; i < sizeof valid; i++) {
        send_frame(peer, i == 0 ? FRAME_TEXT : i == sizeof valid - 1 ? FINAL : 0, valid + i, 1);
    }
    expect_frame(peer, TEXT, valid, sizeof valid);
    PEER_SEND(peer, "\x81\x88" M "\xf4\x90"); /* the rest of the frame never comes */
    expect_close(peer, 1007);

    const char *const invalid[] = {"\x80",  "\xc0\xaf",         "\xe0\x9f\xbf",
                                   "\xfe",  "\xed\xa0\x80",     "\xf4\x90\x80\x80",
                                   "\xff",  "\xf0\x9f\x98",     "\xf8\x88\x80\x80\x80",
                                   "\xc2 ", "\xf0\x8f\xbf\xbf", "\xfc\x84\x80\x80\x80\x80"};
    for (size_t i = 0; i < sizeof invalid / sizeof invalid[0]; i++) {
        expect_ending(rig, TEXT, invalid[i], strlen(invalid[i]), 1007);
    }
}

static void expect_code(struct rig *rig, int code, size_t bytes, int answer)
{
    const char payload[FRAME_CONTROL_BYTES + 1] = {(char)(code >> 8), (char)code};
    expect_ending(rig, CLOSE, payload, bytes, answer);
}

static void group_7_closes_in_order(void **state)
{
    struct rig *rig = start(state);
    const int valid[] = {1000, 1001, 1002, 1003, 1007, 1008, 1009,
                         1010, 1011, 3000, 3999, 4000, 4999};
    for (size_t i = 0; i < sizeof valid / sizeof valid[0]; i++) {
        expect_code(rig, valid[i], 2, valid[i]);
    }
    const int invalid[] = {0, 999, 1004, 1005, 1006, 1016, 1100, 2000, 2999, 5000, 65535};
    for (size_t i = 0; i < sizeof invalid / sizeof invalid[0]; i++) {
        expect_code(rig, invalid[i], 2, 1002);
    }
    expect_code(rig, 1000, 1, 1002);
    expect_code(rig, 1000, FRAME_CONTROL_BYTES, 1000);
    expect_code(rig, 1000, FRAME_CONTROL_BYTES + 1, 1002);
    expect_ending(rig, CLOSE, "\x03\xe8\xed\xa0\x80", 5, 1007);

    struct peer *peer = peer_upgrade(rig, "/ws");
    send_frame(peer, FRAME_TEXT, "a", 1);
    send_frame(peer, CLOSE, "\x03\xe8", 2);
    send_frame(peer, FINAL, "b", 1);
    expect_close(peer, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(groups_1_9_and_10_echo_every_size_whole_and_in_fragments),
        RIG_TEST(group_2_answers_each_ping_and_ignores_pongs),
        RIG_TEST(groups_3_and_4_fail_on_reserved_bits_and_opcodes),
        RIG_TEST(group_5_keeps_the_rules_of_fragments),
        RIG_TEST(group_6_checks_text_as_it_arrives),
        RIG_TEST(group_7_closes_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
