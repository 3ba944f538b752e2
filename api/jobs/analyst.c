#include "api/jobs/analyst.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "api/jobs/idle_thread.h"
#include "api/json/analysis.h"
#include "api/net/buffer.h"
#include "engine/base/memory.h"

enum {
    POLL_MS = 10,
    LOOK_AGAIN_MS = 500,
    /* A batch that gets under a quarter of a core for this long is starved. */
    STARVED_AFTER_MS = 2000,
    STARVED_NICE = 5,
};

/* As claim_analyses() gives them. */
enum analysis_kind {
    ANALYSIS_REVIEW,
    ANALYSIS_SCREEN,
    ANALYSIS_FULL,
};

struct analysis_task {
    enum analysis_kind kind;
    int64_t match_id;
    int seat;
    struct played_duel duel;
    struct reviewed_move *review;
    struct help_signs signs;
};

struct analysis_batch {
    pthread_t thread;
    atomic_bool stop;
    uint64_t began_ms;
    bool promoted;
    struct ai *ai;
    int count;
    struct analysis_task tasks[];
};

static void *run(void *argument)
{
    struct analysis_batch *batch = argument;
    (void)setpriority(PRIO_PROCESS, (id_t)gettid(), STARVED_NICE);
    for (struct analysis_task *task = batch->tasks;
         task < batch->tasks + batch->count && !batch->stop; task++) {
        if (task->kind == ANALYSIS_REVIEW) {
            review_duel(batch->ai, &task->duel, (int64_t)REVIEW_MS * REVIEW_NODES_PER_MS,
                        &batch->stop, task->review);
        } else {
            help_signs_find(batch->ai, &task->duel, task->seat,
                            task->kind == ANALYSIS_FULL ? HELP_FULL : HELP_SCREEN, &batch->stop,
                            &task->signs);
        }
    }
    return NULL;
}

static void free_batch(struct analysis_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        free(batch->tasks[i].review);
    }
    free(batch);
}

static void release_waiters(uv_timer_t *timer)
{
    struct analyst *analyst = timer->data;
    struct analyst_waiter released[ANALYST_WAITERS_MAX];
    int count = analyst->waiter_count;
    memcpy(released, analyst->waiters, (size_t)count * sizeof *released);
    analyst->waiter_count = 0;
    for (int i = 0; i < count; i++) {
        if (analyst->pacer.closed) {
            request_reject(released[i].request, problem_of(PROBLEM_UNAVAILABLE));
        } else {
            released[i].look_again(released[i].request);
        }
    }
}

static void on_stored(void *context, const struct pg_reply *reply)
{
    struct analyst *analyst = context;
    if (reply->status == PG_OK) {
        pacer_hurry(&analyst->pacer);
    }
    pacer_done(&analyst->pacer);
}

static void store(struct analyst *analyst, const struct analysis_batch *batch)
{
    struct buffer list = {0};
    for (const struct analysis_task *task = batch->tasks; task < batch->tasks + batch->count;
         task++) {
        char *result = task->kind == ANALYSIS_REVIEW ? review_text(&task->duel, task->review)
                                                     : help_signs_text(&task->signs);
        buffer_printf(&list, "%c{\"kind\":%d,\"match_id\":%s,\"result\":%s}",
                      list.bytes == 0 ? '[' : ',', (int)task->kind, PG_INT(task->match_id), result);
        free(result);
    }
    buffer_append_text(&list, "]");
    PG_SEND(((struct pg_call){analyst->pool, on_stored, analyst, PG_NODE}),
            "select store_analyses($1)", list.data);
    buffer_release(&list);
}

/* Withdrawals wait for it, so on a machine that is never idle it takes a small share instead. */
static void promote_if_starved(struct analysis_batch *batch, uint64_t now_ms)
{
    int64_t waited_ms = (int64_t)(now_ms - batch->began_ms);
    clockid_t clock = 0;
    struct timespec cpu = {0};
    if (!batch->promoted && waited_ms >= STARVED_AFTER_MS &&
        pthread_getcpuclockid(batch->thread, &clock) == 0 && clock_gettime(clock, &cpu) == 0 &&
        4 * (cpu.tv_sec * 1000 + cpu.tv_nsec / 1000000) < waited_ms) {
        batch->promoted = true;
        (void)pthread_setschedparam(batch->thread, SCHED_BATCH, &(struct sched_param){0});
    }
}

/* The loop polls for the thread's end, so that it never waits for it. */
static void on_poll(uv_timer_t *timer)
{
    struct analyst *analyst = timer->data;
    if (pthread_tryjoin_np(analyst->batch->thread, NULL) == 0) {
        uv_timer_stop(timer);
        store(analyst, analyst->batch);
        free_batch(analyst->batch);
        analyst->batch = NULL;
    } else {
        promote_if_starved(analyst->batch, uv_now(timer->loop));
    }
}

/* Of a game that we cannot read, the moves before that point are taken. */
static void read_task(const PGresult *rows, int row, struct analysis_task *task)
{
    task->kind = (enum analysis_kind)pg_int(rows, row, 0);
    task->match_id = pg_int(rows, row, 1);
    task->seat = (int)pg_int(rows, row, 2);
    enum mode mode = MODE_CLASSIC;
    const char *moves = mode_parse(pg_text(rows, row, 3), &mode) ? pg_text(rows, row, 4) : "";
    played_duel_read(&task->duel, mode, moves, strlen(moves));
    if (task->kind == ANALYSIS_REVIEW) {
        task->review = memory_zeroed((size_t)task->duel.count + 1, sizeof *task->review);
    }
}

static void on_claimed(void *context, const struct pg_reply *reply)
{
    struct analyst *analyst = context;
    int count = reply->status == PG_OK && !analyst->pacer.closed ? PQntuples(reply->rows) : 0;
    if (count == 0) {
        pacer_done(&analyst->pacer);
        return;
    }
    struct analysis_batch *batch =
        memory_zeroed(1, sizeof *batch + (size_t)count * sizeof *batch->tasks);
    batch->ai = analyst->ai;
    batch->began_ms = uv_now(analyst->poll_timer.loop);
    for (; batch->count < count; batch->count++) {
        read_task(reply->rows, batch->count, &batch->tasks[batch->count]);
    }
    analyst->batch = batch;
    (void)idle_thread_start(&batch->thread, "analysis", run, batch);
    uv_timer_start(&analyst->poll_timer, on_poll, POLL_MS, POLL_MS);
}

static void claim(void *context)
{
    struct analyst *analyst = context;
    if (runtime_is_ready(analyst->runtime)) {
        PG_SEND(((struct pg_call){analyst->pool, on_claimed, analyst, PG_NODE}),
                "select * from claim_analyses($1)", PG_INT(HELP_LAST_PLY));
    } else {
        pacer_done(&analyst->pacer);
    }
}

void analyst_init(struct analyst *analyst, uv_loop_t *loop)
{
    analyst->ai = ai_new();
    uv_timer_init(loop, &analyst->poll_timer);
    uv_timer_init(loop, &analyst->waiters_timer);
    analyst->poll_timer.data = analyst->waiters_timer.data = analyst;
    pacer_init(&analyst->pacer, loop, claim, analyst);
}

bool analyst_await(struct analyst *analyst, struct analyst_waiter waiter)
{
    if (analyst->pacer.closed || analyst->waiter_count == ANALYST_WAITERS_MAX) {
        return false;
    }
    if (analyst->waiter_count == 0) {
        uv_timer_start(&analyst->waiters_timer, release_waiters, LOOK_AGAIN_MS, 0);
        pacer_hurry(&analyst->pacer);
    }
    analyst->waiters[analyst->waiter_count++] = waiter;
    return true;
}

void analyst_close(struct analyst *analyst)
{
    pacer_close(&analyst->pacer);
    if (analyst->batch != NULL) {
        analyst->batch->stop = true;
    }
    release_waiters(&analyst->waiters_timer);
    uv_close((uv_handle_t *)&analyst->poll_timer, NULL);
    uv_close((uv_handle_t *)&analyst->waiters_timer, NULL);
}

void analyst_free(struct analyst *analyst)
{
    if (analyst->batch != NULL) {
        idle_thread_join(analyst->batch->thread);
        free_batch(analyst->batch);
    }
    ai_free(analyst->ai);
}
