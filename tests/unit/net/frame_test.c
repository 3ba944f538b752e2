#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "api/net/ws/frame.h"
#include "engine/base/text.h"

/* A mask of zeros keeps the payloads readable. */
#define M "\0\0\0\0"
#define READS(wire, trace) expect_trace(true, wire, sizeof(wire) - 1, trace)
#define CLIENT_READS(wire, trace) expect_trace(false, wire, sizeof(wire) - 1, trace)

static void trace_event(struct buffer *trace, const struct frame_event *event)
{
    static const char *const names[] = {[FRAME_TEXT] = "text",
                                        [FRAME_BINARY] = "binary",
                                        [FRAME_PING] = "ping",
                                        [FRAME_PONG] = "pong"};
    if (event->result == FRAME_FAULT) {
        buffer_printf(trace, "fault(%d)", event->code);
    } else if (event->result == FRAME_WHOLE && event->opcode == FRAME_CLOSE) {
        buffer_printf(trace, "close(%d)", event->code);
    } else if (event->result == FRAME_WHOLE) {
        buffer_printf(trace, "%s(%s)", names[event->opcode], buffer_text(&event->payload));
    }
}

/* In pieces of every size, with a limit of 8 bytes a message. */
static void expect_trace(bool masked, const char *wire, size_t bytes, const char *expected)
{
    for (size_t step = 1; step <= bytes; step++) {
        struct frame_reader reader = {.max_message_bytes = 8, .masked = masked};
        struct frame_event event = {0};
        struct buffer trace = {0};
        for (size_t at = 0; at < bytes && event.result != FRAME_FAULT;) {
            at += frame_read(&reader, wire + at, step < bytes - at ? step : bytes - at, &event);
            trace_event(&trace, &event);
            buffer_release(&event.payload);
        }
        assert_string_equal(buffer_text(&trace), expected);
        buffer_release(&trace);
        frame_reader_release(&reader);
    }
}

static void reads_messages(void **state)
{
    (void)state;
    READS("\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58", "text(Hello)");
    READS("\x81\x80" M "\x82\x81" M "\xff", "text()binary(\xff)");
    CLIENT_READS("\x81\x02hi\x8a\x00", "text(hi)pong()");
}

static void joins_fragments_around_control_frames(void **state)
{
    (void)state;
    READS("\x01\x81" M "\xe2\x89\x81" M "\xff\x00\x80" M "\x80\x82" M "\x82\xac",
          "ping(\xff)text(\xe2\x82\xac)");
}

static void refuses_broken_frames(void **state)
{
    (void)state;
    READS("\x81\x00", "fault(1002)");        /* not masked */
    CLIENT_READS("\x81\x80", "fault(1002)"); /* masked by a server */
    READS("\xc1\x80", "fault(1002)");        /* reserved bits */
    READS("\xa1\x80", "fault(1002)");
    READS("\x91\x80", "fault(1002)");
    READS("\x83\x80", "fault(1002)"); /* unknown opcodes */
    READS("\x8b\x80", "fault(1002)");
    READS("\x09\x80", "fault(1002)");                     /* a fragmented ping */
    READS("\x89\xfe", "fault(1002)");                     /* a long ping */
    READS("\x80\x80", "fault(1002)");                     /* nothing to continue */
    READS("\x01\x80" M "\x81\x80", "fault(1002)");        /* a message inside another */
    READS("\x82\xfe\x00\x01" M, "fault(1002)");           /* a padded length */
    READS("\x82\xff\x80\0\0\0\0\0\0\0" M, "fault(1002)"); /* a negative length */
}

static void limits_a_message_before_its_payload_arrives(void **state)
{
    (void)state;
    READS("\x81\x88" M "12345678", "text(12345678)");
    READS("\x81\x89" M, "fault(1009)");
    READS("\x01\x85" M "12345\x80\x84" M, "fault(1009)");
    READS("\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff" M, "fault(1009)");
    READS("\x89\x89" M "123456789", "ping(123456789)");
}

static void reserves_nothing_for_an_announced_payload(void **state)
{
    (void)state;
    struct frame_reader reader = {.max_message_bytes = 1 << 24};
    struct frame_event event;
    frame_read(&reader, "\x82\x7f\0\0\0\0\x01\0\0\0", 10, &event);
    assert_int_equal(reader.message.capacity, 0);
    frame_read(&reader, "x", 1, &event);
    assert_in_range(reader.message.capacity, 1, 256);
    frame_reader_release(&reader);
}

static void fails_on_the_first_byte_that_is_not_utf8(void **state)
{
    (void)state;
    READS("\x01\x88" M "\xf4\x90", "fault(1007)");
    READS("\x01\x81" M "\xed\x00\x85" M "\xa0", "fault(1007)");
    READS("\x81\x81" M "\xc3", "fault(1007)");
}

static void reads_close_codes(void **state)
{
    (void)state;
    READS("\x88\x80" M, "close(1005)");
    READS("\x88\x84" M "\x03\xe8ok", "close(1000)");
    READS("\x88\x82" M "\x13\x87", "close(4999)");
    READS("\x88\x81" M "\x0c", "fault(1002)");
    READS("\x88\x82" M "\x03\xed", "fault(1002)");
    READS("\x88\x83" M "\x03\xe8\xff", "fault(1007)");
    const uint16_t invalid[] = {0, 999, 1004, 1005, 1006, 1015, 2999, 5000};
    for (size_t i = 0; i < sizeof invalid / sizeof invalid[0]; i++) {
        assert_false(frame_code_is_valid(invalid[i]));
    }
}

static void writes_the_shortest_length(void **state)
{
    (void)state;
    static const char payload[65536];
    const struct {
        size_t bytes;
        const char *header;
        size_t header_bytes;
    } cases[] = {
        {0, "\x82\x00", 2},
        {125, "\x82\x7d", 2},
        {126, "\x82\x7e\x00\x7e", 4},
        {65535, "\x82\x7e\xff\xff", 4},
        {65536, "\x82\x7f\0\0\0\0\0\x01\0\0", 10},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        struct buffer wire = {0};
        frame_write(&wire, FRAME_BINARY, payload, cases[i].bytes, NULL);
        assert_int_equal(wire.bytes, cases[i].header_bytes + cases[i].bytes);
        assert_memory_equal(wire.data, cases[i].header, cases[i].header_bytes);
        buffer_release(&wire);
    }
}

static void cuts_a_close_reason_between_characters(void **state)
{
    (void)state;
    struct buffer reason = {0};
    for (int i = 0; i < 100; i++) {
        buffer_append_text(&reason, "\xc3\xa9");
    }
    struct buffer wire = {0};
    frame_write_close(&wire, 4000, reason.data, NULL);
    assert_int_equal(wire.bytes, 2 + 2 + 122);
    expect_trace(false, wire.data, wire.bytes, "close(4000)");
    buffer_release(&wire);
    buffer_release(&reason);
}

/* Every code point in every length that can hold it: only the shortest form of a scalar passes. */
static void utf8_agrees_with_its_definition(void **state)
{
    (void)state;
    const uint32_t ends[] = {0, 0x80, 0x800, 0x10000, 0x200000};
    for (size_t length = 2; length <= 4; length++) {
        for (uint32_t point = 0; point < ends[length]; point++) {
            char text[4];
            uint32_t rest = point;
            for (size_t i = length - 1; i > 0; i--, rest >>= 6) {
                text[i] = (char)(0x80 | (rest & 0x3F));
            }
            text[0] = (char)((0xFF00U >> length) | rest);
            bool scalar = point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
            assert_int_equal(text_is_utf8(text, length), scalar && point >= ends[length - 1]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_messages),
        cmocka_unit_test(joins_fragments_around_control_frames),
        cmocka_unit_test(refuses_broken_frames),
        cmocka_unit_test(limits_a_message_before_its_payload_arrives),
        cmocka_unit_test(fails_on_the_first_byte_that_is_not_utf8),
        cmocka_unit_test(reserves_nothing_for_an_announced_payload),
        cmocka_unit_test(reads_close_codes),
        cmocka_unit_test(writes_the_shortest_length),
        cmocka_unit_test(cuts_a_close_reason_between_characters),
        cmocka_unit_test(utf8_agrees_with_its_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
