#include "api/ws/spectator_view.h"

#include <assert.h>
#include <stdlib.h>

#include "api/state.h"
#include "api/ws/outbound.h"

static void forget(char **text)
{
    free(*text);
    *text = NULL;
}

void spectator_view_forget_clock(struct spectator_view *show)
{
    forget(&show->state);
    forget(&show->synced);
}

void spectator_view_free(struct spectator_view *show)
{
    spectator_view_forget_clock(show);
    for (size_t i = 0; i < SPECTATOR_VIEW_NEWS_MAX; i++) {
        forget(&show->events[i]);
    }
    match_free(&show->match);
}

bool spectator_view_follow(struct spectator_view *show, const struct match_record *record,
                           int64_t read_ms)
{
    struct match *match = &show->match;
    int64_t last_event_ms = read_ms - record->last_event_ago_ms;
    if (!record->found || record->damaged) {
        return false;
    }
    if (!match_has_started(match)) {
        return match_restore(match, &record->roster, record->events, record->event_count,
                             last_event_ms);
    }
    for (uint32_t i = 0; i < record->event_count; i++) {
        if (!match_may_follow(match, &record->events[i])) {
            return false;
        }
        match_apply(match, &record->events[i], last_event_ms);
        forget(&show->events[match->seq % SPECTATOR_VIEW_NEWS_MAX]);
    }
    return true;
}

static const char *encode_once(char **text, const struct spectator_view *show,
                               const struct api *api, struct outgoing outgoing)
{
    if (*text == NULL) {
        outgoing.match_id = show->match.roster.id;
        outgoing.match = &show->match;
        outgoing.now_ms = api_now_ms();
        *text = outbound_for_spectators(api, &outgoing);
    }
    return *text;
}

const char *spectator_view_event(struct spectator_view *show, const struct api *api, uint32_t seq)
{
    assert(seq > 0 && show->match.seq - seq < SPECTATOR_VIEW_NEWS_MAX);
    struct outgoing outgoing = {.kind = OUTGOING_EVENT, .event = &show->match.events[seq - 1]};
    return encode_once(&show->events[seq % SPECTATOR_VIEW_NEWS_MAX], show, api, outgoing);
}

const char *spectator_view_state(struct spectator_view *show, const struct api *api)
{
    return encode_once(&show->state, show, api, (struct outgoing){.kind = OUTGOING_STATE});
}

const char *spectator_view_synced(struct spectator_view *show, const struct api *api)
{
    return encode_once(&show->synced, show, api, (struct outgoing){.kind = OUTGOING_SYNCED});
}
