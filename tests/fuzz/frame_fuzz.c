// WebSocket framing must give the same events however the bytes are split, keep its limit, and
// read back whatever it writes.
// Uses: api_net
#include <assert.h>
#include <string.h>

#include "api/net/ws/frame.h"
#include "engine/base/text.h"
#include "tests/fuzz/fuzz.h"

enum {
    MESSAGE_BYTES = 300
};

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED("\x81\x82\x01\x02\x03\x04ik"
              "\x88\x84\0\0\0\0\x03\xe8ok"),
    FUZZ_SEED("\x01\x82\0\0\0\0\xe2\x82"
              "\x89\x81\0\0\0\0p"
              "\x80\x81\0\0\0\0\xac"),
    FUZZ_SEED("\x02\x01x"
              "\x8a\x00"
              "\x80\x00"
              "\x81\x04\xf0\x9f\x98\x80"
              "\x88\x00"),
    FUZZ_SEED("\x82\x7e\x00\x7e"),
    FUZZ_SEED("\x82\xff\0\0\0\0\0\x01\0\0mask"),
    {0},
};

static struct buffer trace_all(bool masked, const char *data, size_t bytes, size_t step)
{
    struct buffer trace = {0};
    struct frame_reader reader = {.max_message_bytes = MESSAGE_BYTES, .masked = masked};
    struct frame_event event = {0};
    for (size_t at = 0; at < bytes && event.result != FRAME_FAULT;) {
        size_t used = frame_read(&reader, data + at, step < bytes - at ? step : bytes - at, &event);
        assert(used > 0 && reader.message.bytes <= MESSAGE_BYTES);
        at += used;
        if (event.result == FRAME_WHOLE) {
            const struct buffer *payload = &event.payload;
            assert(event.opcode < FRAME_CLOSE || payload->bytes <= FRAME_CONTROL_BYTES);
            assert(event.opcode != FRAME_TEXT || text_is_utf8(payload->data, payload->bytes));
            buffer_printf(&trace, "%d at %zu:", event.opcode, at);
            buffer_append(&trace, payload->data, payload->bytes);
        }
        buffer_release(&event.payload);
    }
    assert(event.result != FRAME_FAULT || frame_code_is_valid(event.code));
    buffer_printf(&trace, "code %d", event.code);
    frame_reader_release(&reader);
    return trace;
}

static void check_round_trip(const uint8_t *data, size_t bytes)
{
    const uint8_t *mask = bytes >= FRAME_MASK_BYTES && data[0] % 2 == 0 ? data : NULL;
    struct buffer wire = {0};
    frame_write(&wire, FRAME_BINARY, data, bytes, mask);
    struct frame_reader reader = {.max_message_bytes = bytes, .masked = mask != NULL};
    struct frame_event event;
    size_t used = frame_read(&reader, wire.data, wire.bytes, &event);
    assert(used == wire.bytes && event.result == FRAME_WHOLE && event.payload.bytes == bytes);
    assert(bytes == 0 || memcmp(event.payload.data, data, bytes) == 0);
    buffer_release(&event.payload);
    buffer_release(&wire);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    for (int masked = 0; masked <= 1; masked++) {
        struct buffer whole = trace_all(masked, (const char *)data, bytes, SIZE_MAX);
        struct buffer split = trace_all(masked, (const char *)data, bytes, 1 + bytes % 3);
        assert(whole.bytes == split.bytes && memcmp(whole.data, split.data, whole.bytes) == 0);
        buffer_release(&whole);
        buffer_release(&split);
    }
    check_round_trip(data, bytes);
    return 0;
}
