#include "ops/server/sampler.h"

#include <time.h>

#include "engine/base/instant.h"
#include "lobby/store/overview.h"

static struct sampler_mark mark_now(const struct loop_driver *pump)
{
    struct timespec cpu = {0};
    (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    return (struct sampler_mark){
        .at_ms = loop_driver_now_ms(NULL),
        .cpu_ms = cpu.tv_sec * 1000 + cpu.tv_nsec / 1000000,
        .stats = *runtime_stats(pump->runtime),
        .lag_ms = pump->lag_ms,
    };
}

static struct sample sample_between(const struct sampler_mark *from, const struct sampler_mark *to)
{
    const struct runtime_stats *was = &from->stats;
    const struct runtime_stats *is = &to->stats;
    return (struct sample){
        .span_ms = max_ms(1, min_ms(INT32_MAX, to->at_ms - from->at_ms)),
        .moves = (int64_t)(is->move_ms.count - was->move_ms.count),
        .endings = (int64_t)(is->payout_ms.count - was->payout_ms.count),
        .cpu_ms = min_ms(INT32_MAX, to->cpu_ms - from->cpu_ms),
        .move_p50_ms = histogram_percentile_since(&is->move_ms, &was->move_ms, 50),
        .move_p99_ms = histogram_percentile_since(&is->move_ms, &was->move_ms, 99),
        .commit_p99_ms =
            histogram_percentile_since(&is->moves.commit_ms, &was->moves.commit_ms, 99),
        .payout_p99_ms = histogram_percentile_since(&is->payout_ms, &was->payout_ms, 99),
        .timer_late_p99_ms =
            histogram_percentile_since(&is->timer_late_ms, &was->timer_late_ms, 99),
        .lag_p99_ms = histogram_percentile_since(&to->lag_ms, &from->lag_ms, 99),
    };
}

/* The pool logs a failure, which leaves a gap in the charts. */
static void on_stored(void *context, const struct pg_reply *reply)
{
    (void)reply;
    struct sampler *sampler = context;
    sampler->storing = false;
}

static void take_sample(uv_timer_t *timer)
{
    struct sampler *sampler = timer->data;
    const struct runtime *runtime = sampler->pump->runtime;
    /* The next sample then covers this time too, so the latency of an outage is not lost. */
    if (sampler->storing || !runtime_is_ready(runtime)) {
        return;
    }
    struct sampler_mark mark = mark_now(sampler->pump);
    struct sample sample = sample_between(&sampler->last, &mark);
    sampler->last = mark;

    struct runtime_gauges live = runtime_gauges(runtime);
    size_t memory_bytes = 0;
    (void)uv_resident_set_memory(&memory_bytes);
    sample.node = runtime_node(runtime);
    sample.playing = (int64_t)live.by_status[STATUS_PLAYING];
    sample.paused = (int64_t)live.by_status[STATUS_PAUSED];
    sample.memory_bytes = (int64_t)memory_bytes;
    sampler->storing = true;
    overview_store_sample((struct pg_call){sampler->pool, on_stored, sampler, PG_NODE}, &sample);
}

void sampler_start(struct sampler *sampler, uv_loop_t *loop, const struct loop_driver *pump,
                   struct pg_pool *pool)
{
    *sampler = (struct sampler){.pump = pump, .pool = pool, .last = mark_now(pump)};
    uv_timer_init(loop, &sampler->timer);
    sampler->timer.data = sampler;
    uv_timer_start(&sampler->timer, take_sample, SAMPLER_EVERY_MS, SAMPLER_EVERY_MS);
}

void sampler_close(struct sampler *sampler)
{
    uv_close((uv_handle_t *)&sampler->timer, NULL);
}
