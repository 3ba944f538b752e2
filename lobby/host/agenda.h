/* One binary heap of wake-up times. Entries live inside their owners. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct appointment {
    int64_t at_ms;
    size_t position; /* in the heap, from 1; 0 if not in it */
};

/* Starts zeroed. */
struct agenda {
    struct appointment **heap;
    size_t count;
    size_t capacity;
};

void agenda_free(struct agenda *agenda);

/* Adds or moves the appointment. NEVER_MS removes it. */
void agenda_set(struct agenda *agenda, struct appointment *appointment, int64_t at_ms);

/* The earliest, or NULL. */
struct appointment *agenda_first(const struct agenda *agenda);
