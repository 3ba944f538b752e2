#include "tests/sim/world/virtual_clock.h"

#include <assert.h>

#include "engine/base/instant.h"

/* The heap sorts by one number, so the order of scheduling goes in its low bits. */
enum {
    ORDER_BITS = 29
};

static_assert(offsetof(struct task, timer) == 0, "the heap's timers are cast back");

static struct task *take_first(struct virtual_clock *clock)
{
    struct timer *first = timer_heap_first(&clock->timers);
    timer_heap_set(&clock->timers, first, NEVER_MS);
    return (struct task *)first;
}

void task_drop(struct task *task)
{
    if (task->drop != NULL) {
        task->drop(task->subject);
    }
}

void virtual_clock_free(struct virtual_clock *clock)
{
    while (clock->timers.count > 0) {
        task_drop(take_first(clock));
    }
    timer_heap_free(&clock->timers);
}

void virtual_clock_schedule(struct virtual_clock *clock, struct task *task, int64_t at_ms)
{
    int64_t key = NEVER_MS;
    if (at_ms < NEVER_MS) {
        assert(at_ms < NEVER_MS >> ORDER_BITS && clock->scheduled < 1 << ORDER_BITS);
        key = max_ms(at_ms, clock->now_ms) << ORDER_BITS | clock->scheduled++;
    }
    timer_heap_set(&clock->timers, &task->timer, key);
}

bool virtual_clock_step(struct virtual_clock *clock, int64_t until_ms)
{
    const struct timer *first = timer_heap_first(&clock->timers);
    if (first == NULL || first->at_ms >> ORDER_BITS > until_ms) {
        clock->now_ms = max_ms(clock->now_ms, until_ms);
        return false;
    }
    clock->now_ms = first->at_ms >> ORDER_BITS;
    struct task *task = take_first(clock);
    task->run(task->subject);
    return true;
}
