#include "api/jobs/pacer.h"

static void on_timer(uv_timer_t *timer)
{
    struct pacer *pacer = timer->data;
    pacer->wanted_soon = false;
    pacer->busy = true;
    pacer->begin(pacer->context);
}

void pacer_init(struct pacer *pacer, uv_loop_t *loop, void (*begin)(void *context), void *context)
{
    *pacer = (struct pacer){.begin = begin, .context = context};
    uv_timer_init(loop, &pacer->timer);
    pacer->timer.data = pacer;
    pacer_done(pacer);
}

void pacer_done(struct pacer *pacer)
{
    pacer->busy = false;
    if (!pacer->closed) {
        uv_timer_start(&pacer->timer, on_timer, pacer->wanted_soon ? PACER_SOON_MS : PACER_EVERY_MS,
                       0);
    }
}

void pacer_hurry(struct pacer *pacer)
{
    if (!pacer->busy && !pacer->wanted_soon && !pacer->closed) {
        uv_timer_start(&pacer->timer, on_timer, PACER_SOON_MS, 0);
    }
    pacer->wanted_soon = true;
}

void pacer_close(struct pacer *pacer)
{
    pacer->closed = true;
    uv_close((uv_handle_t *)&pacer->timer, NULL);
}
