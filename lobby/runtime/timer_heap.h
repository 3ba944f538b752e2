/* One binary heap of wake-up times. Entries live inside their owners. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct timer {
    int64_t at_ms;
    size_t position; /* in the heap, from 1; 0 if not in it */
};

/* Starts zeroed. */
struct timer_heap {
    struct timer **timers;
    size_t count;
    size_t capacity;
};

void timer_heap_free(struct timer_heap *heap);

/* Adds or moves the timer. NEVER_MS removes it. */
void timer_heap_set(struct timer_heap *heap, struct timer *timer, int64_t at_ms);

/* The earliest, or NULL. */
struct timer *timer_heap_first(const struct timer_heap *heap);
