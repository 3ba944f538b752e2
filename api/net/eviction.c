#include "api/net/eviction.h"

#include <stdbool.h>

void eviction_init(struct eviction *eviction, size_t places)
{
    *eviction = (struct eviction){.newcomer_places = places / EVICTION_NEWCOMER_SHARE};
    for (int claim = 0; claim < EVICTION_CLAIM_COUNT; claim++) {
        TAILQ_INIT(&eviction->lists[claim]);
    }
}

void eviction_set(struct eviction *eviction, struct eviction_place *place,
                  enum eviction_claim claim, uint64_t now_ms)
{
    if (place->claim != EVICTION_KEPT) {
        TAILQ_REMOVE(&eviction->lists[place->claim], place, link);
        eviction->http_places -= place->claim == EVICTION_HTTP;
    }
    place->claim = claim;
    place->since_ms = now_ms;
    if (claim != EVICTION_KEPT) {
        TAILQ_INSERT_TAIL(&eviction->lists[claim], place, link);
        eviction->http_places += claim == EVICTION_HTTP;
    }
}

static bool is_within_grace(const struct eviction_place *place, uint64_t now_ms)
{
    return now_ms - place->since_ms < EVICTION_GRACE_MS;
}

void *eviction_choose(const struct eviction *eviction, uint64_t now_ms)
{
    const struct eviction_place *http = TAILQ_FIRST(&eviction->lists[EVICTION_HTTP]);
    const struct eviction_place *socket = TAILQ_FIRST(&eviction->lists[EVICTION_WEBSOCKET]);
    const struct eviction_place *unread = TAILQ_FIRST(&eviction->lists[EVICTION_UNREAD]);
    if (unread != NULL && is_within_grace(unread, now_ms)) {
        unread = NULL;
    }
    const struct eviction_place *other = socket != NULL ? socket : unread;
    if (http == NULL) {
        return other != NULL ? other->owner : NULL;
    }
    bool spared = other != NULL && other->since_ms <= http->since_ms &&
                  eviction->http_places <= eviction->newcomer_places &&
                  is_within_grace(http, now_ms);
    return spared ? other->owner : http->owner;
}
