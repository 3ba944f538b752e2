#include "ops/server/jobs.h"

#include <stdio.h>

#include "ledger/pg/call.h"

enum {
    OFFER_EVERY_MS = 1000,
    SEAL_ANSWER_MS = 30000,
};

/* For the sealer's connection. The other pools log an outage every second. */
#define ERROR_QUIET_NS UINT64_C(60000000000)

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

static void log_refusal(void *context, const char *why)
{
    const struct jobs *jobs = context;
    log_write(jobs->log, LOG_LEVEL_ERROR, "refusing to seal; run `barricade ledger audit`",
              LOG_TEXT("why", why));
}

static void log_pool_error(void *context, const char *pool_name, const char *message)
{
    struct jobs *jobs = context;
    if (uv_hrtime() >= jobs->quiet_until_ns) {
        log_write(jobs->log, LOG_LEVEL_WARN, "database trouble", LOG_TEXT("pool", pool_name),
                  LOG_TEXT("error", message));
        jobs->quiet_until_ns = uv_hrtime() + ERROR_QUIET_NS;
    }
}

static void offer_to_seal(uv_timer_t *timer)
{
    sealer_offer(timer->data);
}

static void start_sealer(struct jobs *jobs, uv_loop_t *loop)
{
    if (!jobs->keys->signs) {
        log_write(jobs->log, LOG_LEVEL_WARN,
                  "there is no signing key, so this node seals nothing and gives no receipts; set "
                  "--signing-key");
        return;
    }
    struct pg_pool_options options = {
        .url = jobs->settings->database_url,
        .name = "seal",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = SEAL_ANSWER_MS,
        .answer_ms = SEAL_ANSWER_MS,
        .real_money = !jobs->settings->sandbox,
        .on_error = log_pool_error,
        .context = jobs,
    };
    jobs->sealer = (struct sealer){.pool = pg_pool_open(loop, &options),
                                   .keys = jobs->keys,
                                   .on_refusal = log_refusal,
                                   .context = jobs};
    uv_timer_init(loop, &jobs->seal_timer);
    jobs->seal_timer.data = &jobs->sealer;
    uv_timer_start(&jobs->seal_timer, offer_to_seal, 0, SEALER_EVERY_MS);
}

static void on_seal_pool_closed(void *context)
{
    struct sealer *sealer = context;
    sealer->pool = NULL;
}

void jobs_start(struct jobs *jobs, uv_loop_t *loop)
{
    uv_timer_init(loop, &jobs->timer);
    jobs->timer.data = jobs;
    uv_timer_start(&jobs->timer, on_timer, OFFER_EVERY_MS, OFFER_EVERY_MS);
    start_sealer(jobs, loop);
}

void jobs_close(struct jobs *jobs)
{
    uv_close((uv_handle_t *)&jobs->timer, NULL);
    if (jobs->keys->signs) {
        uv_close((uv_handle_t *)&jobs->seal_timer, NULL);
        pg_pool_close(jobs->sealer.pool, on_seal_pool_closed, &jobs->sealer);
    }
}
