/* Which connection a full server closes to let a new one in. Pure, and O(1). In this order:
 *
 *   1. the HTTP connection that has been idle, or sending its request, for longest
 *   2. the oldest WebSocket that is not protected
 *   3. the connection whose reply has lain unread for longest, if for EVICTION_GRACE_MS
 *
 * One exception keeps newcomers from pushing out only each other, before any can upgrade: while
 * the first kind fill at most one place in EVICTION_NEWCOMER_SHARE, and all are within the grace,
 * an older connection of the other kinds goes before them. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

enum {
    EVICTION_GRACE_MS = 3000,
    EVICTION_NEWCOMER_SHARE = 8,
};

enum eviction_claim {
    EVICTION_KEPT, /* never chosen */
    EVICTION_HTTP,
    EVICTION_WEBSOCKET,
    EVICTION_UNREAD,
    EVICTION_CLAIM_COUNT,
};

/* Set `owner` and zero the rest. */
struct eviction_place {
    void *owner;
    enum eviction_claim claim;
    uint64_t since_ms;
    TAILQ_ENTRY(eviction_place) link;
};

struct eviction {
    TAILQ_HEAD(eviction_list, eviction_place) lists[EVICTION_CLAIM_COUNT]; /* oldest first */
    size_t http_places;
    size_t newcomer_places;
};

void eviction_init(struct eviction *eviction, size_t places);

/* Makes the place the newest with that claim. It must be EVICTION_KEPT when its owner is freed. */
void eviction_set(struct eviction *eviction, struct eviction_place *place,
                  enum eviction_claim claim, uint64_t now_ms);

/* The owner of the place with least claim, or NULL. */
void *eviction_choose(const struct eviction *eviction, uint64_t now_ms);
