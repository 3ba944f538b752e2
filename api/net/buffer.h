/* Growable bytes. A zeroed buffer is empty and holds no memory; any other ends with a NUL. */
#pragma once

#include <stddef.h>

struct buffer {
    char *data;
    size_t bytes;
    size_t capacity;
};

/* Lengthens the buffer and returns the new part, for the caller to fill. */
char *buffer_extend(struct buffer *buffer, size_t bytes);

void buffer_append(struct buffer *buffer, const void *data, size_t bytes);
void buffer_append_text(struct buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);

/* Never NULL. */
const char *buffer_text(const struct buffer *buffer);

/* Drops bytes from the front, and the memory with the last of them. */
void buffer_consume(struct buffer *buffer, size_t bytes);

/* Returns the contents and leaves the buffer empty. */
struct buffer buffer_take(struct buffer *buffer);

void buffer_release(struct buffer *buffer);
