#include "ops/server/loop_driver.h"

#include "engine/base/instant.h"

enum {
    NS_PER_MS = 1000000,
    /* Whatever the commit window, input waits no longer than this. */
    REST_MAX_MS = 8,
    AWAITED_MAX = 16,
};

int64_t loop_driver_now_ms(void *unused)
{
    (void)unused;
    return (int64_t)(uv_hrtime() / NS_PER_MS);
}

/* Only there to end the poll. libuv's timers run on cached time, so nothing is judged by them. */
static void on_alarm(uv_timer_t *timer)
{
    struct loop_driver *pump = timer->data;
    pump->alarm_ms = NEVER_MS;
}

/* Lag is the turn less its sleep. Oversleeping counts too: a frozen process looks idle to libuv. */
static void turn_over(struct loop_driver *pump, uv_loop_t *loop)
{
    uint64_t now_ns = uv_hrtime();
    uint64_t idle_ns = uv_metrics_idle_time(loop);
    if (pump->turn_began_ns != 0) {
        uint64_t turn_ns = now_ns - pump->turn_began_ns;
        int64_t busy_ms = (int64_t)(turn_ns - (idle_ns - pump->idle_ns)) / NS_PER_MS;
        histogram_add(&pump->lag_ms,
                      max_ms(busy_ms, (int64_t)turn_ns / NS_PER_MS - pump->may_sleep_ms));
    }
    pump->turn_began_ns = now_ns;
    pump->idle_ns = idle_ns;
    pump->poll_began_ms = (int64_t)(now_ns / NS_PER_MS);
}

static void rest(const struct loop_driver *pump, uv_loop_t *loop)
{
    int64_t until_ms =
        min_ms(runtime_next_batch_ms(pump->runtime), runtime_next_wake_ms(pump->runtime));
    int64_t rest_ms = min_ms(REST_MAX_MS, until_ms - loop_driver_now_ms(NULL));
    /* No timeout means that there is work for this turn, such as output to write. */
    if (rest_ms <= 0 || uv_backend_timeout(loop) == 0) {
        return;
    }
    struct pollfd sockets[AWAITED_MAX];
    size_t count = 0;
    for (int kind = 0; kind < POOL_COUNT; kind++) {
        count += pg_pool_awaited(pump->pools->pool[kind], sockets + count, AWAITED_MAX - count);
    }
    (void)poll(sockets, count, (int)rest_ms);
    uv_update_time(loop);
}

static void before_poll(uv_prepare_t *prepare)
{
    struct loop_driver *pump = prepare->data;
    rest(pump, prepare->loop);
    turn_over(pump, prepare->loop);
    int64_t wake_ms = runtime_next_wake_ms(pump->runtime);
    if (wake_ms < pump->alarm_ms || wake_ms <= pump->poll_began_ms) {
        pump->alarm_ms = wake_ms;
        uv_update_time(prepare->loop);
        uv_timer_start(&pump->alarm, on_alarm, (uint64_t)max_ms(0, wake_ms - pump->poll_began_ms),
                       0);
    }
    pump->may_sleep_ms = max_ms(0, pump->alarm_ms - pump->poll_began_ms);
}

static void after_poll(uv_check_t *check)
{
    struct loop_driver *pump = check->data;
    /* Whatever had arrived when the poll began has now been read, or the API says that it waits. */
    api_before_step(pump->api);
    runtime_step(pump->runtime, pump->poll_began_ms);
    pump->on_step(pump->context);
}

void loop_driver_start(struct loop_driver *pump, uv_loop_t *loop)
{
    pump->alarm_ms = NEVER_MS;
    uv_loop_configure(loop, UV_METRICS_IDLE_TIME);
    uv_prepare_init(loop, &pump->before_poll);
    uv_check_init(loop, &pump->after_poll);
    uv_timer_init(loop, &pump->alarm);
    pump->before_poll.data = pump;
    pump->after_poll.data = pump;
    pump->alarm.data = pump;
    uv_prepare_start(&pump->before_poll, before_poll);
    uv_check_start(&pump->after_poll, after_poll);
}

void loop_driver_close(struct loop_driver *pump)
{
    uv_close((uv_handle_t *)&pump->before_poll, NULL);
    uv_close((uv_handle_t *)&pump->after_poll, NULL);
    uv_close((uv_handle_t *)&pump->alarm, NULL);
}
