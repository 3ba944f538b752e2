/* A thread that runs only when a core has nothing else to do. It may therefore stand still for long
 * at any point, so what it runs must take no lock that the loop needs, and allocate nothing. */
#pragma once

#include <pthread.h>

/* Returns 0, or the errno for which its priority could not be lowered. It runs either way. */
int idle_thread_start(pthread_t *thread, const char *name, void *(*run)(void *argument),
                      void *argument);

/* Waits for one that has been told to end. */
void idle_thread_join(pthread_t thread);
