#include "api/ws/spectator_view.h"

#include <assert.h>
#include <stdlib.h>

#include "api/net/clock.h"

static void forget(char **text)
{
    free(*text);
    *text = NULL;
}

void spectator_view_forget_clock(struct spectator_view *view)
{
    forget(&view->state);
    forget(&view->synced);
}

void spectator_view_free(struct spectator_view *view)
{
    spectator_view_forget_clock(view);
    for (size_t i = 0; i < SPECTATOR_VIEW_EVENTS_MAX; i++) {
        forget(&view->events[i]);
    }
    match_free(&view->match);
}

bool spectator_view_apply(struct spectator_view *view, const struct match_record *record,
                          int64_t read_ms)
{
    struct match *match = &view->match;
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
        forget(&view->events[match->seq % SPECTATOR_VIEW_EVENTS_MAX]);
    }
    return true;
}

static const char *encode_once(char **text, const struct spectator_view *view,
                               struct outgoing outgoing)
{
    if (*text == NULL) {
        outgoing.match_id = view->match.roster.id;
        outgoing.match = &view->match;
        outgoing.now_ms = api_now_ms();
        *text = outbound_spectator_text(view->outbound, &outgoing);
    }
    return *text;
}

const char *spectator_view_event(struct spectator_view *view, uint32_t seq)
{
    assert(seq > 0 && view->match.seq - seq < SPECTATOR_VIEW_EVENTS_MAX);
    struct outgoing outgoing = {.kind = OUTGOING_EVENT, .event = &view->match.events[seq - 1]};
    return encode_once(&view->events[seq % SPECTATOR_VIEW_EVENTS_MAX], view, outgoing);
}

const char *spectator_view_state(struct spectator_view *view)
{
    return encode_once(&view->state, view, (struct outgoing){.kind = OUTGOING_STATE});
}

const char *spectator_view_synced(struct spectator_view *view)
{
    return encode_once(&view->synced, view, (struct outgoing){.kind = OUTGOING_SYNCED});
}
