/* Which connection a full server closes to let a new one in. Pure, and O(1). In this order:
 *
 *   1. the HTTP connection that has been idle, or sending its request, for longest
 *   2. the oldest WebSocket that is not protected
 *   3. the connection whose reply has lain unread for longest, if for ROOM_GRACE_MS
 *
 * One exception keeps newcomers from pushing out only each other, before any can upgrade: while
 * the first kind fill at most one place in ROOM_NEWCOMER_SHARE, and all are within the grace, an
 * older connection of the other kinds goes before them. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

enum {
    ROOM_GRACE_MS = 3000,
    ROOM_NEWCOMER_SHARE = 8,
};

enum room_claim {
    ROOM_KEPT, /* never chosen */
    ROOM_HTTP,
    ROOM_WEBSOCKET,
    ROOM_UNREAD,
    ROOM_CLAIM_COUNT,
};

/* Set `owner` and zero the rest. */
struct room_place {
    void *owner;
    enum room_claim claim;
    uint64_t since_ms;
    TAILQ_ENTRY(room_place) link;
};

struct room {
    TAILQ_HEAD(room_line, room_place) lines[ROOM_CLAIM_COUNT]; /* oldest first */
    size_t http_places;
    size_t newcomer_places;
};

void room_init(struct room *room, size_t places);

/* Makes the place the newest with that claim. It must be ROOM_KEPT when its owner is freed. */
void room_set(struct room *room, struct room_place *place, enum room_claim claim, uint64_t now_ms);

/* The owner of the place with least claim, or NULL. */
void *room_choose(const struct room *room, uint64_t now_ms);
