#include "lobby/runtime/timer_heap.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    FIRST_CAPACITY = 64
};

void timer_heap_free(struct timer_heap *heap)
{
    free(heap->timers);
    *heap = (struct timer_heap){0};
}

static void put(struct timer_heap *heap, struct timer *timer, size_t position)
{
    heap->timers[position] = timer;
    timer->position = position;
}

/* Puts `timer` where it belongs, starting from the free slot at `position`. */
static void sift(struct timer_heap *heap, struct timer *timer, size_t position)
{
    while (position > 1 && heap->timers[position / 2]->at_ms > timer->at_ms) {
        put(heap, heap->timers[position / 2], position);
        position /= 2;
    }
    for (size_t child = position * 2; child <= heap->count; child = position * 2) {
        if (child < heap->count && heap->timers[child + 1]->at_ms < heap->timers[child]->at_ms) {
            child++;
        }
        if (heap->timers[child]->at_ms >= timer->at_ms) {
            break;
        }
        put(heap, heap->timers[child], position);
        position = child;
    }
    put(heap, timer, position);
}

static size_t add_slot(struct timer_heap *heap)
{
    if (heap->count + 1 >= heap->capacity) {
        heap->capacity = heap->capacity > 0 ? heap->capacity * 2 : FIRST_CAPACITY;
        heap->timers = memory_resize(heap->timers, heap->capacity, sizeof(struct timer *));
    }
    return ++heap->count;
}

void timer_heap_set(struct timer_heap *heap, struct timer *timer, int64_t at_ms)
{
    size_t position = timer->position;
    if (position > 0 && at_ms == timer->at_ms) {
        return;
    }
    timer->at_ms = at_ms;
    if (at_ms < NEVER_MS) {
        sift(heap, timer, position > 0 ? position : add_slot(heap));
    } else if (position > 0) {
        struct timer *last = heap->timers[heap->count--];
        if (last != timer) {
            sift(heap, last, position);
        }
        timer->position = 0;
    }
}

struct timer *timer_heap_first(const struct timer_heap *heap)
{
    return heap->count > 0 ? heap->timers[1] : NULL;
}
