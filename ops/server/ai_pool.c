#include "ops/server/ai_pool.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/jobs/idle_thread.h"
#include "api/net/clock.h"
#include "engine/ai/ai.h"
#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    /* A move may take this fraction of the seat's clock, and as much again if it runs late. */
    CLOCK_SHARES = 30,
    THINK_MIN_MS = 2,
    GRACE_MIN_MS = 20,
    GRACE_MAX_MS = 500,
    OVERDUE_CHECK_MS = 10,
    GLANCES_PER_CHECK = 8,
};

struct ai_job {
    TAILQ_ENTRY(ai_job) link;
    int64_t match_id;
    uint32_t seq;
    struct game game;
    struct ai_task task;
    int64_t asked_ms;
    int64_t due_ms;
    int64_t overdue_ms;
    bool cancelled; /* replaced or answered, while a thread still reads it */
};

/* An idle thread that searches. It is started by a semaphore, and answers through an eventfd. */
struct ai_thread {
    pthread_t id;
    sem_t go;
    int answer_fd; /* written after each answer */
    struct ai *ai;

    struct ai_task task;
    struct move move;
    _Atomic int64_t until_ms;
    atomic_bool answered;
    atomic_bool leaving;

    struct ai_job *job; /* for the loop alone; NULL while idle */
};

static bool out_of_time(void *context)
{
    struct ai_thread *thread = context;
    return api_now_ms() >= atomic_load(&thread->until_ms);
}

static void *run(void *context)
{
    struct ai_thread *thread = context;
    while (!atomic_load(&thread->leaving)) {
        if (sem_wait(&thread->go) == 0 && !atomic_load(&thread->leaving)) {
            thread->move = ai_choose(thread->ai, &thread->task);
            atomic_store(&thread->answered, true);
            /* Not uv_async_send, during which the loop spins until the sender runs again. */
            (void)eventfd_write(thread->answer_fd, 1);
        }
    }
    return NULL;
}

/* Returns 0, or the errno for which its priority could not be lowered. It runs either way. */
static int ai_thread_start(struct ai_thread *thread, int answer_fd)
{
    *thread = (struct ai_thread){.answer_fd = answer_fd, .ai = ai_new()};
    if (sem_init(&thread->go, 0, 0) != 0) {
        abort();
    }
    return idle_thread_start(&thread->id, "ai", run, thread);
}

/* For an idle thread. The task's game must last until its answer has been taken. */
static void ai_thread_begin(struct ai_thread *thread, const struct ai_task *task, int64_t until_ms)
{
    thread->task = *task;
    thread->task.out_of_time = out_of_time;
    thread->task.context = thread;
    atomic_store(&thread->until_ms, until_ms);
    sem_post(&thread->go);
}

/* Makes the answer come at once. */
static void ai_thread_interrupt(struct ai_thread *thread)
{
    atomic_store(&thread->until_ms, INT64_MIN);
}

/* True once for each task, after which the thread is idle. */
static bool ai_thread_take(struct ai_thread *thread, struct move *move)
{
    if (!atomic_exchange(&thread->answered, false)) {
        return false;
    }
    *move = thread->move;
    return true;
}

/* Waits for the thread to end. */
static void ai_thread_stop(struct ai_thread *thread)
{
    atomic_store(&thread->leaving, true);
    ai_thread_interrupt(thread);
    sem_post(&thread->go);
    idle_thread_join(thread->id);
    sem_destroy(&thread->go);
    ai_free(thread->ai);
}

static void job_free(struct ai_job *job)
{
    if (job != NULL) {
        game_free(&job->game);
        free(job);
    }
}

static void dequeue(struct ai_pool *pool, struct ai_job *job)
{
    TAILQ_REMOVE(&pool->queue, job, link);
    pool->waiting--;
}

/* A job shares what is left of its time with those behind it, so a long queue gets quicker moves
 * instead of later ones. */
static void assign_jobs(struct ai_pool *pool)
{
    for (int i = 0; i < pool->thread_count && pool->waiting > 0; i++) {
        struct ai_thread *thread = &pool->threads[i];
        if (thread->job == NULL) {
            thread->job = TAILQ_FIRST(&pool->queue);
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that the head moves on */
            dequeue(pool, thread->job);
            int64_t now_ms = api_now_ms();
            int64_t share_ms = (thread->job->due_ms - now_ms) * pool->thread_count /
                               (pool->thread_count + pool->waiting);
            ai_thread_begin(thread, &thread->job->task, now_ms + max_ms(THINK_MIN_MS, share_ms));
        }
    }
}

/* The callback may ask again from inside. */
static void answer(struct ai_pool *pool, const struct ai_job *job, struct move move)
{
    histogram_add(&pool->answer_ms, api_now_ms() - job->asked_ms);
    pool->on_answer(pool->context, job->match_id, job->seq, move);
}

static void on_answers(uv_poll_t *answers, int status, int events)
{
    (void)status;
    (void)events;
    struct ai_pool *pool = answers->data;
    eventfd_t count = 0;
    (void)eventfd_read(pool->answer_fd, &count);
    for (int i = 0; i < pool->thread_count; i++) {
        struct ai_job *job = pool->threads[i].job;
        struct move move;
        if (job != NULL && ai_thread_take(&pool->threads[i], &move)) {
            pool->threads[i].job = NULL;
            if (!job->cancelled) {
                pool->searched++;
                answer(pool, job, move);
            }
            job_free(job);
        }
    }
    assign_jobs(pool);
}

static void cancel(struct ai_thread *thread)
{
    thread->job->cancelled = true;
    ai_thread_interrupt(thread);
}

/* Answers without a search. */
static void glance(struct ai_pool *pool, const struct ai_job *job)
{
    pool->glanced++;
    answer(pool, job, ai_glance(&job->game, job->task.blocked));
}

static struct ai_job *first_overdue(const struct ai_pool *pool, int64_t now_ms)
{
    struct ai_job *job = TAILQ_FIRST(&pool->queue);
    while (job != NULL && job->overdue_ms > now_ms) {
        job = TAILQ_NEXT(job, link);
    }
    return job;
}

/* On a machine with no idle time the threads hardly run, and the computer must still move. */
static void check_overdue(uv_timer_t *timer)
{
    struct ai_pool *pool = timer->data;
    int64_t now_ms = api_now_ms();
    bool busy = false;
    for (int i = 0; i < pool->thread_count; i++) {
        struct ai_thread *thread = &pool->threads[i];
        busy = busy || thread->job != NULL;
        if (thread->job != NULL && !thread->job->cancelled && thread->job->overdue_ms <= now_ms) {
            cancel(thread);
            glance(pool, thread->job);
        }
    }
    for (int i = 0; i < GLANCES_PER_CHECK; i++) {
        struct ai_job *job = first_overdue(pool, now_ms);
        if (job == NULL) {
            break;
        }
        dequeue(pool, job);
        glance(pool, job);
        job_free(job);
    }
    if (!busy) {
        uv_timer_stop(timer);
    }
}

static void cancel_match(struct ai_pool *pool, int64_t match_id)
{
    for (int i = 0; i < pool->thread_count; i++) {
        if (pool->threads[i].job != NULL && pool->threads[i].job->match_id == match_id) {
            cancel(&pool->threads[i]);
        }
    }
    for (struct ai_job *job = TAILQ_FIRST(&pool->queue); job != NULL; job = TAILQ_NEXT(job, link)) {
        if (job->match_id == match_id) {
            dequeue(pool, job);
            job_free(job);
            return;
        }
    }
}

void ai_pool_ask(struct ai_pool *pool, const struct ai_request *ai_request, uint64_t seed)
{
    if (uv_is_closing((uv_handle_t *)&pool->overdue_timer)) {
        return;
    }
    cancel_match(pool, ai_request->match_id);

    struct ai_job *job = memory_zeroed(1, sizeof *job);
    int64_t share_ms = ai_request->remaining_ms / CLOCK_SHARES;
    job->match_id = ai_request->match_id;
    job->seq = ai_request->seq;
    game_copy(&job->game, ai_request->game);
    job->task = (struct ai_task){.game = &job->game,
                                 .level = ai_request->level,
                                 .blocked = ai_request->blocked,
                                 .seed = seed};
    job->asked_ms = api_now_ms();
    job->due_ms = job->asked_ms + min_ms(pool->think_ms, share_ms);
    job->overdue_ms = job->due_ms + max_ms(GRACE_MIN_MS, min_ms(GRACE_MAX_MS, share_ms));
    TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->waiting++;

    assign_jobs(pool);
    if (!uv_is_active((uv_handle_t *)&pool->overdue_timer)) {
        uv_timer_start(&pool->overdue_timer, check_overdue, OVERDUE_CHECK_MS, OVERDUE_CHECK_MS);
    }
}

int ai_pool_start(struct ai_pool *pool, uv_loop_t *loop)
{
    TAILQ_INIT(&pool->queue);
    pool->answer_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (pool->answer_fd < 0 || uv_poll_init(loop, &pool->answers, pool->answer_fd) != 0) {
        abort();
    }
    uv_timer_init(loop, &pool->overdue_timer);
    pool->answers.data = pool;
    pool->overdue_timer.data = pool;
    uv_poll_start(&pool->answers, UV_READABLE, on_answers);

    pool->threads = memory_zeroed((size_t)pool->thread_count, sizeof *pool->threads);
    int refusal = 0;
    for (int i = 0; i < pool->thread_count; i++) {
        int error = ai_thread_start(&pool->threads[i], pool->answer_fd);
        refusal = error != 0 ? error : refusal;
    }
    return refusal;
}

void ai_pool_close(struct ai_pool *pool)
{
    uv_close((uv_handle_t *)&pool->answers, NULL);
    uv_close((uv_handle_t *)&pool->overdue_timer, NULL);
    for (int i = 0; i < pool->thread_count; i++) {
        ai_thread_interrupt(&pool->threads[i]);
    }
}

void ai_pool_free(struct ai_pool *pool)
{
    if (pool->threads == NULL) {
        return;
    }
    for (int i = 0; i < pool->thread_count; i++) {
        ai_thread_stop(&pool->threads[i]);
        job_free(pool->threads[i].job);
    }
    for (struct ai_job *job = TAILQ_FIRST(&pool->queue); job != NULL;) {
        struct ai_job *next = TAILQ_NEXT(job, link);
        job_free(job);
        job = next;
    }
    free(pool->threads);
    close(pool->answer_fd);
}
