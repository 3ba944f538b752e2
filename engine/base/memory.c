#include "engine/base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (memory == NULL) {
        abort();
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t size)
{
    return or_abort(calloc(count > 0 ? count : 1, size));
}

void *memory_copy(const void *original, size_t size)
{
    return memcpy(or_abort(malloc(size)), original, size);
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return or_abort(reallocarray(memory, count > 0 ? count : 1, size));
}

char *memory_copy_text(const char *text)
{
    return or_abort(strdup(text));
}
