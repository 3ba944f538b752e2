#include "engine/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (memory == NULL) {
        abort();
    }
    return memory;
}

void *memory_allocate(size_t size)
{
    return or_abort(malloc(size));
}

void *memory_zeroed(size_t count, size_t size)
{
    return or_abort(calloc(count > 0 ? count : 1, size));
}

void *memory_copy(const void *original, size_t size)
{
    return memcpy(memory_allocate(size), original, size);
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return or_abort(reallocarray(memory, count > 0 ? count : 1, size));
}

char *memory_copy_text(const char *text)
{
    return or_abort(strdup(text));
}

char *memory_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_abort(length >= 0 ? text : NULL);
}
