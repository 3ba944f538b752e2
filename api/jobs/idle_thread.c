#include "api/jobs/idle_thread.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>

int idle_thread_start(pthread_t *thread, const char *name, void *(*run)(void *argument),
                      void *argument)
{
    /* It inherits a full mask, so that no signal waits for it to be scheduled. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(thread, NULL, run, argument) != 0) {
        abort();
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_setname_np(*thread, name);
    return pthread_setschedparam(*thread, SCHED_IDLE, &(struct sched_param){0});
}

void idle_thread_join(pthread_t thread)
{
    /* Where the system allows it, so that a busy machine does not hold up the exit. */
    (void)pthread_setschedparam(thread, SCHED_OTHER, &(struct sched_param){0});
    pthread_join(thread, NULL);
}
