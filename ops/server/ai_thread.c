#include "ops/server/ai_thread.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#include "ops/server/loop_driver.h"

static bool out_of_time(void *context)
{
    struct ai_thread *thinker = context;
    return loop_driver_now_ms(NULL) >= atomic_load(&thinker->until_ms);
}

static void *run(void *context)
{
    struct ai_thread *thinker = context;
    while (!atomic_load(&thinker->leaving)) {
        if (sem_wait(&thinker->go) == 0 && !atomic_load(&thinker->leaving)) {
            thinker->move = ai_choose(thinker->ai, &thinker->task);
            atomic_store(&thinker->answered, true);
            /* Not uv_async_send, during which the loop spins until the sender runs again. */
            (void)eventfd_write(thinker->bell, 1);
        }
    }
    return NULL;
}

int ai_thread_start(struct ai_thread *thinker, int bell)
{
    *thinker = (struct ai_thread){.bell = bell, .ai = ai_new()};
    /* It inherits a full mask, so that no signal waits for it to be scheduled. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (sem_init(&thinker->go, 0, 0) != 0 ||
        pthread_create(&thinker->thread, NULL, run, thinker) != 0) {
        abort();
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_setname_np(thinker->thread, "thinker");
    return pthread_setschedparam(thinker->thread, SCHED_IDLE, &(struct sched_param){0});
}

void ai_thread_begin(struct ai_thread *thinker, const struct ai_task *task, int64_t until_ms)
{
    thinker->task = *task;
    thinker->task.out_of_time = out_of_time;
    thinker->task.context = thinker;
    atomic_store(&thinker->until_ms, until_ms);
    sem_post(&thinker->go);
}

void ai_thread_interrupt(struct ai_thread *thinker)
{
    atomic_store(&thinker->until_ms, INT64_MIN);
}

bool ai_thread_take(struct ai_thread *thinker, struct move *move)
{
    if (!atomic_exchange(&thinker->answered, false)) {
        return false;
    }
    *move = thinker->move;
    return true;
}

void ai_thread_stop(struct ai_thread *thinker)
{
    atomic_store(&thinker->leaving, true);
    ai_thread_interrupt(thinker);
    /* Where the system allows it, so that a busy machine does not hold up the exit. */
    (void)pthread_setschedparam(thinker->thread, SCHED_OTHER, &(struct sched_param){0});
    sem_post(&thinker->go);
    pthread_join(thinker->thread, NULL);
    sem_destroy(&thinker->go);
    ai_free(thinker->ai);
}
