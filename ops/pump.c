#include "ops/pump.h"

#include "lobby/instant.h"

int64_t pump_now_ms(void *unused)
{
    (void)unused;
    return (int64_t)(uv_hrtime() / 1000000);
}

/* Only there to end the poll. libuv's timers run on cached time, so nothing is judged by them. */
static void on_alarm(uv_timer_t *timer)
{
    struct pump *pump = timer->data;
    pump->alarm_ms = NEVER_MS;
}

static void before_poll(uv_prepare_t *prepare)
{
    struct pump *pump = prepare->data;
    pump->poll_began_ms = pump_now_ms(NULL);
    int64_t wake_ms = host_next_wake_ms(pump->host);
    if (wake_ms < pump->alarm_ms || wake_ms <= pump->poll_began_ms) {
        pump->alarm_ms = wake_ms;
        uv_update_time(prepare->loop);
        uv_timer_start(&pump->alarm, on_alarm, (uint64_t)max_ms(0, wake_ms - pump->poll_began_ms),
                       0);
    }
}

static void after_poll(uv_check_t *check)
{
    struct pump *pump = check->data;
    /* Whatever had arrived when the poll began has now been read. */
    host_step(pump->host, pump->poll_began_ms);
    pump->on_step(pump->context);
}

void pump_start(struct pump *pump, uv_loop_t *loop)
{
    pump->alarm_ms = NEVER_MS;
    uv_prepare_init(loop, &pump->before_poll);
    uv_check_init(loop, &pump->after_poll);
    uv_timer_init(loop, &pump->alarm);
    pump->before_poll.data = pump;
    pump->after_poll.data = pump;
    pump->alarm.data = pump;
    uv_prepare_start(&pump->before_poll, before_poll);
    uv_check_start(&pump->after_poll, after_poll);
}

void pump_close(struct pump *pump)
{
    uv_close((uv_handle_t *)&pump->before_poll, NULL);
    uv_close((uv_handle_t *)&pump->after_poll, NULL);
    uv_close((uv_handle_t *)&pump->alarm, NULL);
}
