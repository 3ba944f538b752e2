#include "lobby/match/presence.h"

#include "engine/base/instant.h"

bool presence_matters(const struct match *match, int seat)
{
    return position_is_in(&match->game.position, seat) &&
           player_computer_level(&match->roster.seats[seat]) == 0;
}

static void share(struct match *match, int seat, struct presence presence)
{
    for (int other = 0; other < match->roster.count; other++) {
        if (match->roster.seats[other].id == match->roster.seats[seat].id) {
            match->presence[other] = presence;
        }
    }
}

void presence_arrive(struct match *match, int seat)
{
    share(match, seat, (struct presence){.connected = true, .deadline_ms = NEVER_MS});
}

static int64_t return_by_ms(const struct match *match, int64_t left_ms)
{
    int64_t by_ms = left_ms + match->roster.terms.timing.reconnect_ms;
    /* In a pause, this player came back and found nothing to do. Whoever never came must lose
     * first. */
    return match->roster.status == STATUS_PAUSED
               ? max_ms(by_ms, match->pause.return_by_ms + PRESENCE_TOGETHER_MS + 1)
               : by_ms;
}

void presence_leave(struct match *match, int seat, int64_t left_ms)
{
    struct presence presence = match->presence[seat];
    presence.left_ms = presence.connected ? left_ms : presence.left_ms;
    presence.connected = false;
    if (presence.deadline_ms == NEVER_MS) {
        presence.deadline_ms = return_by_ms(match, left_ms);
    }
    share(match, seat, presence);
}

bool presence_shows_away(const struct match *match, int seat, int64_t now_ms)
{
    const struct presence *presence = &match->presence[seat];
    return !presence->connected && now_ms > presence->left_ms + PRESENCE_HIDDEN_MS;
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
        if (match->presence[seat].deadline_ms < earliest_ms && presence_matters(match, seat)) {
            earliest_ms = match->presence[seat].deadline_ms;
            first = seat;
        }
    }
    return first;
}

bool presence_all_awaited(const struct match *match)
{
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (!match->presence[seat].awaited && presence_matters(match, seat)) {
            return false;
        }
    }
    return true;
}

bool presence_awaited_on_both_sides(const struct match *match, int seat)
{
    const struct presence *own = &match->presence[seat];
    if (match->roster.terms.format != FORMAT_TEAMS || !own->awaited) {
        return false;
    }
    unsigned side = format_side(FORMAT_TEAMS, seat);
    for (int other = 0; other < match->roster.count; other++) {
        const struct presence *theirs = &match->presence[other];
        if (!(side & 1U << other) && theirs->awaited && theirs->deadline_ms == own->deadline_ms) {
            return true;
        }
    }
    return false;
}

int64_t presence_deserted_ms(const struct match *match)
{
    int64_t earliest_ms = NEVER_MS;
    int64_t latest_ms = LONG_AGO_MS;
    for (int seat = 0; seat < match->roster.count; seat++) {
        /* The computer is always there, but does not win by a fault of ours. */
        if (presence_matters(match, seat) ||
            (position_is_in(&match->game.position, seat) && !presence_all_awaited(match))) {
            earliest_ms = min_ms(earliest_ms, match->presence[seat].deadline_ms);
            latest_ms = max_ms(latest_ms, match->presence[seat].deadline_ms);
        }
    }
    if (latest_ms == NEVER_MS || latest_ms - earliest_ms > PRESENCE_TOGETHER_MS) {
        return NEVER_MS;
    }
    return latest_ms - match->roster.terms.timing.reconnect_ms;
}

int64_t presence_remaining_ms(const struct match *match, int seat, int64_t now_ms)
{
    int64_t deadline_ms = match->presence[seat].deadline_ms;
    if (deadline_ms == NEVER_MS || !presence_matters(match, seat)) {
        return -1;
    }
    return max_ms(0, deadline_ms - (match->pause.active ? match->pause.since_ms : now_ms));
}
