#include "tests/sim/timeline.h"

#include <assert.h>

#include "engine/base/instant.h"

/* The agenda sorts by one number, so the order of booking goes in its low bits. */
enum {
    ORDER_BITS = 29
};

static_assert(offsetof(struct task, appointment) == 0, "the agenda's entries are cast back");

static struct task *take_first(struct timeline *timeline)
{
    struct timer *first = timer_heap_first(&timeline->agenda);
    timer_heap_set(&timeline->agenda, first, NEVER_MS);
    return (struct task *)first;
}

void task_drop(struct task *task)
{
    if (task->drop != NULL) {
        task->drop(task->subject);
    }
}

void timeline_free(struct timeline *timeline)
{
    while (timeline->agenda.count > 0) {
        task_drop(take_first(timeline));
    }
    timer_heap_free(&timeline->agenda);
}

void timeline_book(struct timeline *timeline, struct task *task, int64_t at_ms)
{
    int64_t key = NEVER_MS;
    if (at_ms < NEVER_MS) {
        assert(at_ms < NEVER_MS >> ORDER_BITS && timeline->bookings < 1 << ORDER_BITS);
        key = max_ms(at_ms, timeline->now_ms) << ORDER_BITS | timeline->bookings++;
    }
    timer_heap_set(&timeline->agenda, &task->appointment, key);
}

bool timeline_step(struct timeline *timeline, int64_t until_ms)
{
    const struct timer *first = timer_heap_first(&timeline->agenda);
    if (first == NULL || first->at_ms >> ORDER_BITS > until_ms) {
        timeline->now_ms = max_ms(timeline->now_ms, until_ms);
        return false;
    }
    timeline->now_ms = first->at_ms >> ORDER_BITS;
    struct task *task = take_first(timeline);
    task->run(task->subject);
    return true;
}
