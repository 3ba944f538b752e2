#include "ops/server/ai_pool.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "ops/server/ai_thread.h"
#include "ops/server/loop_driver.h"

enum {
    /* A move may take this fraction of the seat's clock, and as much again if it runs late. */
    CLOCK_SHARES = 30,
    THINK_MIN_MS = 2,
    GRACE_MIN_MS = 20,
    GRACE_MAX_MS = 500,
    PATROL_EVERY_MS = 10,
    GLANCES_PER_PATROL = 8,
};

struct job {
    TAILQ_ENTRY(job) link;
    int64_t match_id;
    uint32_t seq;
    struct game game;
    struct ai_task task;
    int64_t asked_ms;
    int64_t due_ms;
    int64_t overdue_ms;
    bool moot; /* replaced or answered, while a thinker still reads it */
};

struct desk {
    struct ai_thread thinker;
    struct job *job; /* NULL while idle */
};

static void job_free(struct job *job)
{
    if (job != NULL) {
        game_free(&job->game);
        free(job);
    }
}

static void dequeue(struct ai_pool *thinking, struct job *job)
{
    TAILQ_REMOVE(&thinking->queue, job, link);
    thinking->waiting--;
}

/* A job shares what is left of its time with those behind it, so a crowd gets quicker moves
 * instead of later ones. */
static void hand_out(struct ai_pool *thinking)
{
    for (int i = 0; i < thinking->threads && thinking->waiting > 0; i++) {
        struct desk *desk = &thinking->desks[i];
        if (desk->job == NULL) {
            desk->job = TAILQ_FIRST(&thinking->queue);
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that the head moves on */
            dequeue(thinking, desk->job);
            int64_t now_ms = loop_driver_now_ms(NULL);
            int64_t share_ms = (desk->job->due_ms - now_ms) * thinking->threads /
                               (thinking->threads + thinking->waiting);
            ai_thread_begin(&desk->thinker, &desk->job->task,
                            now_ms + max_ms(THINK_MIN_MS, share_ms));
        }
    }
}

/* The listener may ask again from inside. */
static void answer(struct ai_pool *thinking, const struct job *job, struct move move)
{
    histogram_add(&thinking->answer_ms, loop_driver_now_ms(NULL) - job->asked_ms);
    thinking->on_answer(thinking->context, job->match_id, job->seq, move);
}

static void on_bell(uv_poll_t *listener, int status, int events)
{
    (void)status;
    (void)events;
    struct ai_pool *thinking = listener->data;
    eventfd_t rings = 0;
    (void)eventfd_read(thinking->bell, &rings);
    for (int i = 0; i < thinking->threads; i++) {
        struct job *job = thinking->desks[i].job;
        struct move move;
        if (job != NULL && ai_thread_take(&thinking->desks[i].thinker, &move)) {
            thinking->desks[i].job = NULL;
            if (!job->moot) {
                thinking->searched++;
                answer(thinking, job, move);
            }
            job_free(job);
        }
    }
    hand_out(thinking);
}

static void abandon(struct desk *desk)
{
    desk->job->moot = true;
    ai_thread_interrupt(&desk->thinker);
}

static void glance(struct ai_pool *thinking, const struct job *job)
{
    thinking->glanced++;
    answer(thinking, job, ai_glance(&job->game, job->task.blocked));
}

static struct job *first_overdue(const struct ai_pool *thinking, int64_t now_ms)
{
    struct job *job = TAILQ_FIRST(&thinking->queue);
    while (job != NULL && job->overdue_ms > now_ms) {
        job = TAILQ_NEXT(job, link);
    }
    return job;
}

/* On a machine with no idle time the thinkers hardly run, and the computer must still move. */
static void patrol(uv_timer_t *timer)
{
    struct ai_pool *thinking = timer->data;
    int64_t now_ms = loop_driver_now_ms(NULL);
    bool busy = false;
    for (int i = 0; i < thinking->threads; i++) {
        struct desk *desk = &thinking->desks[i];
        busy = busy || desk->job != NULL;
        if (desk->job != NULL && !desk->job->moot && desk->job->overdue_ms <= now_ms) {
            abandon(desk);
            glance(thinking, desk->job);
        }
    }
    for (int i = 0; i < GLANCES_PER_PATROL; i++) {
        struct job *job = first_overdue(thinking, now_ms);
        if (job == NULL) {
            break;
        }
        dequeue(thinking, job);
        glance(thinking, job);
        job_free(job);
    }
    if (!busy) {
        uv_timer_stop(timer);
    }
}

static void forget(struct ai_pool *thinking, int64_t match_id)
{
    for (int i = 0; i < thinking->threads; i++) {
        if (thinking->desks[i].job != NULL && thinking->desks[i].job->match_id == match_id) {
            abandon(&thinking->desks[i]);
        }
    }
    for (struct job *job = TAILQ_FIRST(&thinking->queue); job != NULL;
         job = TAILQ_NEXT(job, link)) {
        if (job->match_id == match_id) {
            dequeue(thinking, job);
            job_free(job);
            return;
        }
    }
}

void ai_pool_ask(struct ai_pool *thinking, const struct ai_request *ai_request, uint64_t seed)
{
    if (uv_is_closing((uv_handle_t *)&thinking->patrol)) {
        return;
    }
    forget(thinking, ai_request->match_id);

    struct job *job = memory_zeroed(1, sizeof *job);
    int64_t share_ms = ai_request->remaining_ms / CLOCK_SHARES;
    job->match_id = ai_request->match_id;
    job->seq = ai_request->seq;
    game_copy(&job->game, ai_request->game);
    job->task = (struct ai_task){.game = &job->game,
                                 .level = ai_request->level,
                                 .blocked = ai_request->blocked,
                                 .seed = seed};
    job->asked_ms = loop_driver_now_ms(NULL);
    job->due_ms = job->asked_ms + min_ms(thinking->think_ms, share_ms);
    job->overdue_ms = job->due_ms + max_ms(GRACE_MIN_MS, min_ms(GRACE_MAX_MS, share_ms));
    TAILQ_INSERT_TAIL(&thinking->queue, job, link);
    thinking->waiting++;

    hand_out(thinking);
    if (!uv_is_active((uv_handle_t *)&thinking->patrol)) {
        uv_timer_start(&thinking->patrol, patrol, PATROL_EVERY_MS, PATROL_EVERY_MS);
    }
}

int ai_pool_start(struct ai_pool *thinking, uv_loop_t *loop)
{
    TAILQ_INIT(&thinking->queue);
    thinking->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (thinking->bell < 0 || uv_poll_init(loop, &thinking->listener, thinking->bell) != 0) {
        abort();
    }
    uv_timer_init(loop, &thinking->patrol);
    thinking->listener.data = thinking;
    thinking->patrol.data = thinking;
    uv_poll_start(&thinking->listener, UV_READABLE, on_bell);

    thinking->desks = memory_zeroed((size_t)thinking->threads, sizeof *thinking->desks);
    int refusal = 0;
    for (int i = 0; i < thinking->threads; i++) {
        int error = ai_thread_start(&thinking->desks[i].thinker, thinking->bell);
        refusal = error != 0 ? error : refusal;
    }
    return refusal;
}

void ai_pool_close(struct ai_pool *thinking)
{
    uv_close((uv_handle_t *)&thinking->listener, NULL);
    uv_close((uv_handle_t *)&thinking->patrol, NULL);
    for (int i = 0; i < thinking->threads; i++) {
        ai_thread_interrupt(&thinking->desks[i].thinker);
    }
}

void ai_pool_free(struct ai_pool *thinking)
{
    if (thinking->desks == NULL) {
        return;
    }
    for (int i = 0; i < thinking->threads; i++) {
        ai_thread_stop(&thinking->desks[i].thinker);
        job_free(thinking->desks[i].job);
    }
    for (struct job *job = TAILQ_FIRST(&thinking->queue); job != NULL;) {
        struct job *next = TAILQ_NEXT(job, link);
        job_free(job);
        job = next;
    }
    free(thinking->desks);
    close(thinking->bell);
}
