/* Allocation that aborts when memory runs out. A node is disposable: dying is the safe answer,
 * since a neighbour adopts its matches. Release with free(). */
#pragma once

#include <stddef.h>

void *memory_allocate(size_t size); /* not zeroed */
void *memory_zeroed(size_t count, size_t size);
void *memory_copy(const void *original, size_t size);
void *memory_resize(void *memory, size_t count, size_t size);
char *memory_copy_text(const char *text);
__attribute__((format(printf, 1, 2))) char *memory_printf(const char *format, ...);
