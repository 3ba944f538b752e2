#include "api/net/room.h"

#include <stdbool.h>

void room_init(struct room *room, size_t places)
{
    *room = (struct room){.newcomer_places = places / ROOM_NEWCOMER_SHARE};
    for (int claim = 0; claim < ROOM_CLAIM_COUNT; claim++) {
        TAILQ_INIT(&room->lines[claim]);
    }
}

void room_set(struct room *room, struct room_place *place, enum room_claim claim, uint64_t now_ms)
{
    if (place->claim != ROOM_KEPT) {
        TAILQ_REMOVE(&room->lines[place->claim], place, link);
        room->http_places -= place->claim == ROOM_HTTP;
    }
    place->claim = claim;
    place->since_ms = now_ms;
    if (claim != ROOM_KEPT) {
        TAILQ_INSERT_TAIL(&room->lines[claim], place, link);
        room->http_places += claim == ROOM_HTTP;
    }
}

static bool is_within_grace(const struct room_place *place, uint64_t now_ms)
{
    return now_ms - place->since_ms < ROOM_GRACE_MS;
}

void *room_choose(const struct room *room, uint64_t now_ms)
{
    const struct room_place *http = TAILQ_FIRST(&room->lines[ROOM_HTTP]);
    const struct room_place *socket = TAILQ_FIRST(&room->lines[ROOM_WEBSOCKET]);
    const struct room_place *unread = TAILQ_FIRST(&room->lines[ROOM_UNREAD]);
    if (unread != NULL && is_within_grace(unread, now_ms)) {
        unread = NULL;
    }
    const struct room_place *other = socket != NULL ? socket : unread;
    if (http == NULL) {
        return other != NULL ? other->owner : NULL;
    }
    bool spared = other != NULL && other->since_ms <= http->since_ms &&
                  room->http_places <= room->newcomer_places && is_within_grace(http, now_ms);
    return spared ? other->owner : http->owner;
}
