#include "api/ws/notifications.h"

#include <stdlib.h>
#include <string.h>

#include "api/state.h"

static void on_signed_out(struct api *api, const char *player_id)
{
    api->revocation.sign_outs++;
    revocation_check(api, strtoll(player_id, NULL, 10));
}

/* Player ids with commas between, a space, and the message. */
static void on_tell(struct api *api, const char *rest)
{
    const char *space = strchr(rest, ' ');
    for (char *end = NULL; space != NULL && rest < space; rest = end + 1) {
        sessions_tell(api, strtoll(rest, &end, 10), space + 1);
    }
}

static void on_arena(struct api *api, const char *arena_id)
{
    arena_rounds_hint(&api->arena_rounds);
    arena_feed_refresh(api, strtoll(arena_id, NULL, 10));
    matchmaker_hurry(api);
}

static const struct {
    const char *word;
    void (*hear)(struct api *api, const char *rest);
} TIDINGS[] = {
    {"tell ", on_tell},
    {"arena ", on_arena},
    {"signed_out ", on_signed_out},
};

bool notifications_hear(struct api *api, const char *payload)
{
    for (size_t i = 0; i < sizeof TIDINGS / sizeof TIDINGS[0]; i++) {
        size_t length = strlen(TIDINGS[i].word);
        if (strncmp(payload, TIDINGS[i].word, length) == 0) {
            TIDINGS[i].hear(api, payload + length);
            return true;
        }
    }
    return false;
}

void notifications_missed(struct api *api)
{
    on_signed_out(api, "0");
    on_arena(api, "0");
    sessions_tell_all(api, "{\"type\":\"missed\"}");
}
