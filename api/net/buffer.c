#include "api/net/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    FIRST_CAPACITY_BYTES = 256
};

char *buffer_extend(struct buffer *buffer, size_t bytes)
{
    size_t needed = buffer->bytes + bytes + 1;
    assert(needed > bytes);
    if (buffer->data == NULL || needed > buffer->capacity) {
        size_t doubled = buffer->capacity > 0 ? 2 * buffer->capacity : FIRST_CAPACITY_BYTES;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    char *added = buffer->data + buffer->bytes;
    buffer->bytes += bytes;
    added[bytes] = '\0';
    return added;
}

void buffer_append(struct buffer *buffer, const void *data, size_t bytes)
{
    if (bytes > 0) {
        memcpy(buffer_extend(buffer, bytes), data, bytes);
    }
}

void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int bytes = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(bytes >= 0);

    va_start(arguments, format);
    vsnprintf(buffer_extend(buffer, (size_t)bytes), (size_t)bytes + 1, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data != NULL ? buffer->data : "";
}

void buffer_consume(struct buffer *buffer, size_t bytes)
{
    assert(bytes <= buffer->bytes);
    if (bytes == buffer->bytes) {
        buffer_release(buffer);
        return;
    }
    buffer->bytes -= bytes;
    memmove(buffer->data, buffer->data + bytes, buffer->bytes + 1);
}

struct buffer buffer_take(struct buffer *buffer)
{
    struct buffer taken = *buffer;
    *buffer = (struct buffer){0};
    return taken;
}

void buffer_release(struct buffer *buffer)
{
    free(buffer_take(buffer).data);
}
