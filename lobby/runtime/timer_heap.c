#include "lobby/runtime/timer_heap.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    FIRST_CAPACITY = 64
};

void timer_heap_free(struct timer_heap *agenda)
{
    free(agenda->heap);
    *agenda = (struct timer_heap){0};
}

static void place(struct timer_heap *agenda, struct appointment *appointment, size_t position)
{
    agenda->heap[position] = appointment;
    appointment->position = position;
}

/* Puts `appointment` where it belongs, starting from the free slot at `position`. */
static void settle(struct timer_heap *agenda, struct appointment *appointment, size_t position)
{
    while (position > 1 && agenda->heap[position / 2]->at_ms > appointment->at_ms) {
        place(agenda, agenda->heap[position / 2], position);
        position /= 2;
    }
    for (size_t child = position * 2; child <= agenda->count; child = position * 2) {
        if (child < agenda->count && agenda->heap[child + 1]->at_ms < agenda->heap[child]->at_ms) {
            child++;
        }
        if (agenda->heap[child]->at_ms >= appointment->at_ms) {
            break;
        }
        place(agenda, agenda->heap[child], position);
        position = child;
    }
    place(agenda, appointment, position);
}

static size_t add_slot(struct timer_heap *agenda)
{
    if (agenda->count + 1 >= agenda->capacity) {
        agenda->capacity = agenda->capacity > 0 ? agenda->capacity * 2 : FIRST_CAPACITY;
        agenda->heap = memory_resize(agenda->heap, agenda->capacity, sizeof(struct appointment *));
    }
    return ++agenda->count;
}

void timer_heap_set(struct timer_heap *agenda, struct appointment *appointment, int64_t at_ms)
{
    size_t position = appointment->position;
    if (position > 0 && at_ms == appointment->at_ms) {
        return;
    }
    appointment->at_ms = at_ms;
    if (at_ms < NEVER_MS) {
        settle(agenda, appointment, position > 0 ? position : add_slot(agenda));
    } else if (position > 0) {
        struct appointment *last = agenda->heap[agenda->count--];
        if (last != appointment) {
            settle(agenda, last, position);
        }
        appointment->position = 0;
    }
}

struct appointment *timer_heap_first(const struct timer_heap *agenda)
{
    return agenda->count > 0 ? agenda->heap[1] : NULL;
}
