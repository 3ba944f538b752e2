#include "api/net/stream_group.h"

#include <signal.h>

void stream_group_init(struct stream_group *group, uv_loop_t *loop)
{
    /* A write to a peer that has gone must be an error, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    group->loop = loop;
    group->counters = (struct net_counters){0};
    TAILQ_INIT(&group->backlog);
    scheduler_init(&group->scheduler, loop);
}
