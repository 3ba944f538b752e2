#include "ops/server/loop_driver.h"

#include "api/net/clock.h"
#include "engine/base/instant.h"

enum {
    NS_PER_MS = 1000000,
    /* Whatever the commit window, input waits no longer than this. */
    SLEEP_MAX_MS = 8,
    AWAITED_MAX = 16,
};

/* Only there to end the poll. libuv's timers run on cached time, so nothing is judged by them. */
static void on_alarm(uv_timer_t *timer)
{
    struct loop_driver *driver = timer->data;
    driver->alarm_ms = NEVER_MS;
}

/* Lag is the turn less its sleep. Oversleeping counts too: a frozen process looks idle to libuv. */
static void measure_lag(struct loop_driver *driver, uv_loop_t *loop)
{
    uint64_t now_ns = uv_hrtime();
    uint64_t idle_ns = uv_metrics_idle_time(loop);
    if (driver->turn_began_ns != 0) {
        uint64_t turn_ns = now_ns - driver->turn_began_ns;
        int64_t busy_ms = (int64_t)(turn_ns - (idle_ns - driver->idle_ns)) / NS_PER_MS;
        histogram_add(&driver->lag_ms,
                      max_ms(busy_ms, (int64_t)turn_ns / NS_PER_MS - driver->may_sleep_ms));
    }
    driver->turn_began_ns = now_ns;
    driver->idle_ns = idle_ns;
    driver->poll_began_ms = (int64_t)(now_ns / NS_PER_MS);
}

/* Sleeps until the next batch, unless the database answers first. */
static void sleep_until_batch(const struct loop_driver *driver, uv_loop_t *loop)
{
    int64_t until_ms =
        min_ms(runtime_next_batch_ms(driver->runtime), runtime_next_wake_ms(driver->runtime));
    int64_t sleep_ms = min_ms(SLEEP_MAX_MS, until_ms - api_now_ms());
    /* No timeout means that there is work for this turn, such as output to write. */
    if (sleep_ms <= 0 || uv_backend_timeout(loop) == 0) {
        return;
    }
    struct pollfd sockets[AWAITED_MAX];
    size_t count = 0;
    for (int kind = 0; kind < POOL_COUNT; kind++) {
        count += pg_pool_awaited(driver->pools->pool[kind], sockets + count, AWAITED_MAX - count);
    }
    (void)poll(sockets, count, (int)sleep_ms);
    uv_update_time(loop);
}

static void before_poll(uv_prepare_t *prepare)
{
    struct loop_driver *driver = prepare->data;
    sleep_until_batch(driver, prepare->loop);
    measure_lag(driver, prepare->loop);
    int64_t wake_ms = runtime_next_wake_ms(driver->runtime);
    if (wake_ms < driver->alarm_ms || wake_ms <= driver->poll_began_ms) {
        driver->alarm_ms = wake_ms;
        uv_update_time(prepare->loop);
        uv_timer_start(&driver->alarm, on_alarm,
                       (uint64_t)max_ms(0, wake_ms - driver->poll_began_ms), 0);
    }
    driver->may_sleep_ms = max_ms(0, driver->alarm_ms - driver->poll_began_ms);
}

static void after_poll(uv_check_t *check)
{
    struct loop_driver *driver = check->data;
    /* Whatever had arrived when the poll began has now been read, or the API says that it waits. */
    api_before_step(driver->api);
    runtime_step(driver->runtime, driver->poll_began_ms);
    driver->on_step(driver->context);
}

void loop_driver_start(struct loop_driver *driver, uv_loop_t *loop)
{
    driver->alarm_ms = NEVER_MS;
    uv_loop_configure(loop, UV_METRICS_IDLE_TIME);
    uv_prepare_init(loop, &driver->before_poll);
    uv_check_init(loop, &driver->after_poll);
    uv_timer_init(loop, &driver->alarm);
    driver->before_poll.data = driver;
    driver->after_poll.data = driver;
    driver->alarm.data = driver;
    uv_prepare_start(&driver->before_poll, before_poll);
    uv_check_start(&driver->after_poll, after_poll);
}

void loop_driver_close(struct loop_driver *driver)
{
    uv_close((uv_handle_t *)&driver->before_poll, NULL);
    uv_close((uv_handle_t *)&driver->after_poll, NULL);
    uv_close((uv_handle_t *)&driver->alarm, NULL);
}
