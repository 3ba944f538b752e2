#include "ops/server/jobs.h"

#include <stdio.h>

#include "ledger/pg/call.h"

static void find_next(struct jobs *jobs);

static void on_ran(void *context, const struct pg_reply *reply)
{
    struct jobs *jobs = context;
    if (reply->status != PG_OK && !uv_is_closing((uv_handle_t *)&jobs->timer)) {
        log_write(jobs->log, LOG_LEVEL_WARN, "a background job failed", LOG_TEXT("job", jobs->last),
                  LOG_TEXT("error", reply->message));
    }
    find_next(jobs);
}

static void on_found(void *context, const struct pg_reply *reply)
{
    struct jobs *jobs = context;
    jobs->busy = reply->status == PG_OK && PQntuples(reply->rows) > 0;
    if (jobs->busy) {
        (void)snprintf(jobs->last, sizeof jobs->last, "%s", pg_text(reply->rows, 0, 0));
        PG_SEND(((struct pg_call){jobs->pool, on_ran, jobs, PG_NODE}), "select run_job($1, $2, $3)",
                jobs->last, PG_INT(jobs->settings->retention_days),
                PG_INT(jobs->settings->note_days));
    }
}

static void find_next(struct jobs *jobs)
{
    PG_SEND(((struct pg_call){jobs->pool, on_found, jobs, PG_NODE}),
            "select * from try_next_job($1)", jobs->last);
}

static void on_timer(uv_timer_t *timer)
{
    struct jobs *jobs = timer->data;
    if (!jobs->busy && runtime_is_ready(jobs->runtime)) {
        jobs->busy = true;
        jobs->last[0] = '\0';
        find_next(jobs);
    }
}

void jobs_start(struct jobs *jobs, uv_loop_t *loop)
{
    uv_timer_init(loop, &jobs->timer);
    jobs->timer.data = jobs;
    uv_timer_start(&jobs->timer, on_timer, JOBS_OFFER_EVERY_MS, JOBS_OFFER_EVERY_MS);
}

void jobs_close(struct jobs *jobs)
{
    uv_close((uv_handle_t *)&jobs->timer, NULL);
}
