#include "api/routes/offload.h"

#include <stdlib.h>

#include <uv.h>

#include "api/rest/exchange.h"
#include "api/state.h"
#include "engine/base/memory.h"

struct task {
    uv_work_t request;
    struct exchange *exchange;
    struct offload offload;
    PGresult *rows;
};

static void on_thread(uv_work_t *request)
{
    const struct task *task = request->data;
    task->offload.run(task->offload.context, task->rows);
}

static void on_done(uv_work_t *request, int status)
{
    (void)status;
    struct task *task = request->data;
    if (uv_is_closing((uv_handle_t *)&task->exchange->api->tick)) {
        exchange_turn_away(task->exchange, problem_of(PROBLEM_UNAVAILABLE));
    } else {
        task->offload.step(task->exchange, task->offload.context);
    }
    task->offload.release(task->offload.context);
    PQclear(task->rows);
    free(task);
}

void offload_start(struct exchange *exchange, const PGresult *rows, struct offload offload)
{
    struct task *task = memory_zeroed(1, sizeof *task);
    task->request.data = task;
    task->exchange = exchange;
    task->offload = offload;
    task->rows = PQcopyResult(rows, PG_COPYRES_ATTRS | PG_COPYRES_TUPLES);
    if (task->rows == NULL ||
        uv_queue_work(exchange->api->tick.loop, &task->request, on_thread, on_done) < 0) {
        abort();
    }
}
