/* The requests that wait at one match, in the order received. They wait for a record, for the
 * match's write, or for the lease; each keeps its time of receipt, so waiting costs it nothing. */
#pragma once

#include <sys/queue.h>

#include "lobby/runtime/transport.h"

/* Whether the match has been read from the store since the request came. */
enum freshness {
    FRESHNESS_NONE,
    FRESHNESS_ASKED, /* a read was sent after it */
    FRESHNESS_READ,  /* and has been answered, so we know of any join before the request */
};

struct queued_request {
    struct match_request request;
    int64_t received_ms;
    bool attached;  /* its socket held the seat, or was about to, when it came */
    bool unwatched; /* its socket has since asked not to watch */
    enum freshness freshness;
    TAILQ_ENTRY(queued_request) link;
};

TAILQ_HEAD(request_queue, queued_request);

/* Both copy the request. False if its player has too many waiting. */
bool request_queue_add(struct request_queue *queue, struct queued_request *queued);
void request_queue_put_first(struct request_queue *queue, const struct queued_request *queued);

/* Frees the request, and returns the one after it. */
struct queued_request *request_queue_remove(struct request_queue *queue,
                                            struct queued_request *queued);
void request_queue_clear(struct request_queue *queue);

void request_queue_refresh(struct request_queue *queue, enum freshness from, enum freshness to);
void request_queue_unwatch(struct request_queue *queue, uint64_t socket_id);
