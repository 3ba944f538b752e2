#include "lobby/presence.h"

#include "lobby/instant.h"

void presence_arrive(struct match *match, int seat)
{
    match->presence[seat] = (struct presence){.connected = true, .deadline_ms = NEVER_MS};
}

void presence_leave(struct match *match, int seat, int64_t left_ms)
{
    struct presence *presence = &match->presence[seat];
    presence->connected = false;
    if (presence->deadline_ms != NEVER_MS) {
        return;
    }
    presence->deadline_ms = left_ms + match->roster.terms.timing.reconnect_ms;
    if (match->roster.status == STATUS_PAUSED) {
        /* This player came back and found nothing to do. Whoever never came must lose first. */
        presence->deadline_ms =
            max_ms(presence->deadline_ms, match->hold.return_by_ms + PRESENCE_TOGETHER_MS + 1);
    }
}

void presence_restart(struct match *match, int64_t now_ms)
{
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (!match->presence[seat].connected) {
            match->presence[seat].deadline_ms = now_ms + match->roster.terms.timing.reconnect_ms;
        }
    }
}

int presence_first_due(const struct match *match)
{
    int first = SEAT_NONE;
    int64_t earliest_ms = NEVER_MS;
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (match->presence[seat].deadline_ms < earliest_ms) {
            earliest_ms = match->presence[seat].deadline_ms;
            first = seat;
        }
    }
    return first;
}

int64_t presence_deserted_ms(const struct match *match)
{
    int64_t earliest_ms = NEVER_MS;
    int64_t latest_ms = LONG_AGO_MS;
    for (int seat = 0; seat < match->roster.count; seat++) {
        earliest_ms = min_ms(earliest_ms, match->presence[seat].deadline_ms);
        latest_ms = max_ms(latest_ms, match->presence[seat].deadline_ms);
    }
    if (latest_ms == NEVER_MS || latest_ms - earliest_ms > PRESENCE_TOGETHER_MS) {
        return NEVER_MS;
    }
    return latest_ms - match->roster.terms.timing.reconnect_ms;
}

int64_t presence_remaining_ms(const struct match *match, int seat, int64_t now_ms)
{
    int64_t deadline_ms = match->presence[seat].deadline_ms;
    if (deadline_ms == NEVER_MS) {
        return -1;
    }
    return max_ms(0, deadline_ms - (match->hold.active ? match->hold.since_ms : now_ms));
}
