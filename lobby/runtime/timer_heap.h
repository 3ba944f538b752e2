/* One binary heap of wake-up times. Entries live inside their owners. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct appointment {
    int64_t at_ms;
    size_t position; /* in the heap, from 1; 0 if not in it */
};

/* Starts zeroed. */
struct timer_heap {
    struct appointment **heap;
    size_t count;
    size_t capacity;
};

void timer_heap_free(struct timer_heap *agenda);

/* Adds or moves the appointment. NEVER_MS removes it. */
void timer_heap_set(struct timer_heap *agenda, struct appointment *appointment, int64_t at_ms);

/* The earliest, or NULL. */
struct appointment *timer_heap_first(const struct timer_heap *agenda);
