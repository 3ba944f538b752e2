#include "lobby/runtime/request_queue.h"

#include <stdlib.h>

#include "engine/base/memory.h"

/* For each player, so that nobody can crowd out an opponent. */
enum {
    PER_PLAYER_MAX = 64
};

bool request_queue_add(struct request_queue *queue, struct queued_request *queued)
{
    int waiting = 0;
    const struct queued_request *earlier = NULL;
    TAILQ_FOREACH (earlier, queue, link) {
        if (earlier->request.player_id == queued->request.player_id) {
            waiting++;
            if (earlier->request.kind == REQUEST_ATTACH) {
                queued->attached = earlier->request.socket_id == queued->request.socket_id;
            }
        }
    }
    if (waiting >= PER_PLAYER_MAX) {
        return false;
    }
    struct queued_request *copy = memory_copy(queued, sizeof *queued);
    TAILQ_INSERT_TAIL(queue, copy, link);
    return true;
}

void request_queue_put_first(struct request_queue *queue, const struct queued_request *queued)
{
    struct queued_request *copy = memory_copy(queued, sizeof *queued);
    TAILQ_INSERT_HEAD(queue, copy, link);
}

struct queued_request *request_queue_remove(struct request_queue *queue,
                                            struct queued_request *queued)
{
    struct queued_request *next = TAILQ_NEXT(queued, link);
    TAILQ_REMOVE(queue, queued, link);
    free(queued);
    return next;
}

void request_queue_clear(struct request_queue *queue)
{
    for (struct queued_request *queued = TAILQ_FIRST(queue); queued != NULL;) {
        queued = request_queue_remove(queue, queued);
    }
}

void request_queue_refresh(struct request_queue *queue, enum freshness from, enum freshness to)
{
    struct queued_request *queued = NULL;
    TAILQ_FOREACH (queued, queue, link) {
        if (queued->freshness == from) {
            queued->freshness = to;
        }
    }
}

void request_queue_unwatch(struct request_queue *queue, uint64_t socket_id)
{
    struct queued_request *queued = NULL;
    TAILQ_FOREACH (queued, queue, link) {
        queued->unwatched |= queued->request.socket_id == socket_id;
    }
}
