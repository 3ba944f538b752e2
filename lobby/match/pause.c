#include "lobby/match/pause.h"

#include "engine/base/instant.h"
#include "lobby/match/presence.h"

/* People can bring these about, so their length alone voids no match. */
static bool is_man_made(enum cause cause)
{
    return cause == CAUSE_CROWD || cause == CAUSE_DISCONNECT || cause == CAUSE_OPERATOR;
}

bool hold_begin(struct match *match, enum cause cause, int64_t since_ms, int64_t now_ms)
{
    struct hold *hold = &match->hold;
    /* Trouble that can void a match must not hide behind a hold that cannot. */
    bool takes_over = is_man_made(hold->cause) && !is_man_made(cause) && cause_is_incident(cause);
    /* Nor must a fresh turn hide behind a hold that gives none. */
    takes_over |= hold->cause == CAUSE_DISCONNECT && cause_restarts_turn(cause);
    if ((hold->active && !takes_over) || status_is_over(match->roster.status) ||
        (cause == CAUSE_CROWD && hold->crowd_pauses >= HOLD_CROWD_PAUSES_MAX)) {
        return false;
    }
    if (takes_over && hold->cause == CAUSE_OPERATOR && status_is_in_play(match->roster.status)) {
        hold_end(match, now_ms); /* so that the time to return which it has earned carries over */
    }
    hold->active = true;
    /* If the last hold is still unrecorded, the clock has stood since that one. */
    if (!hold->owes_pause) {
        hold->cause = cause;
        hold->since_ms = since_ms;
        hold->declared_ms = now_ms;
    } else if (takes_over) {
        hold->cause = cause;
        hold->since_ms = min_ms(hold->since_ms, since_ms);
    }
    /* A lobby owes one too, in case its start is being committed. */
    hold->owes_pause = true;
    return true;
}

/* Whether a seat keeps the time that it had left, rather than getting the full time to return.
 * Otherwise a player who stays away would gain time from every deploy and every hiccup. */
static bool keeps_its_absence(const struct presence *presence, enum cause cause)
{
    switch (cause) {
    case CAUSE_HANDOVER:
        return presence->deadline_ms != NEVER_MS;
    case CAUSE_STALL:
    case CAUSE_CROWD:
        return presence->awaited;
    default:
        return false;
    }
}

/* The most time that anyone had left to come back, when this hold began. */
static int64_t return_left_ms(const struct match *match)
{
    int64_t most_ms = 0;
    for (int seat = 0; seat < match->roster.count; seat++) {
        int64_t deadline_ms = match->presence[seat].deadline_ms;
        if (deadline_ms != NEVER_MS && presence_matters(match, seat)) {
            most_ms = max_ms(most_ms, deadline_ms - match->hold.since_ms);
        }
    }
    return most_ms;
}

static void await_players(struct match *match, int64_t now_ms)
{
    const struct timing *timing = &match->roster.terms.timing;
    struct hold *hold = &match->hold;
    int64_t outage_ms = now_ms - hold->since_ms;

    hold->fatal |= outage_ms > timing->outage_void_ms && !is_man_made(hold->cause);
    hold->return_by_ms =
        now_ms + max_ms(max_ms(timing->return_ms, outage_ms), return_left_ms(match));

    int64_t floor_ms = min_ms(HOLD_FLOOR_MS, timing->reconnect_ms);
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (player_computer_level(&match->roster.seats[seat]) > 0) {
            continue;
        }
        struct presence *presence = &match->presence[seat];
        presence->deadline_ms =
            keeps_its_absence(presence, hold->cause)
                ? now_ms + max_ms(floor_ms, presence->deadline_ms - hold->since_ms)
                : hold->return_by_ms;
        /* Connected seats too: their socket may have died unnoticed. Any byte clears this. */
        presence->awaited = true;
    }
}

void hold_end(struct match *match, int64_t now_ms)
{
    if (!match->hold.active) {
        return;
    }
    match->hold.active = false;
    if (status_is_in_play(match->roster.status)) {
        await_players(match, now_ms);
    } else {
        match->hold.owes_pause = false;
        presence_restart(match, now_ms);
    }
}

const struct event *hold_pause_in_force(const struct match *match)
{
    if (match->roster.status != STATUS_PAUSED) {
        return NULL;
    }
    const struct event *event = &match->events[match->seq - 1];
    while (event->kind == EVENT_ELIMINATED) {
        event--;
    }
    return event;
}

/* A restored match counts everyone as just gone. That is no absence, so it earns no time. */
static void forget_absences(struct match *match, int64_t since_ms)
{
    int64_t latest_ms = since_ms + match->roster.terms.timing.return_ms;
    for (int seat = 0; seat < match->roster.count; seat++) {
        struct presence *presence = &match->presence[seat];
        if (!presence->connected) {
            presence->deadline_ms = min_ms(presence->deadline_ms, latest_ms);
        }
    }
}

void hold_adopt(struct match *match, bool handed_over, int64_t since_ms, int64_t now_ms)
{
    const struct event *pause = hold_pause_in_force(match);
    bool planned = handed_over && pause != NULL && pause->paused.cause == CAUSE_HANDOVER;

    hold_begin(match, planned ? CAUSE_HANDOVER : CAUSE_CRASH, since_ms, now_ms);
    if (!planned) {
        forget_absences(match, since_ms);
        return;
    }
    match->hold.owes_pause = false;
    for (int seat = 0; seat < match->roster.count; seat++) {
        int64_t away_ms = pause->paused.away_s[seat] * INT64_C(1000);
        match->presence[seat].deadline_ms = away_ms > 0 ? since_ms + away_ms : NEVER_MS;
    }
}

static int32_t resumed_turn_ms(const struct match *match, enum cause cause, int64_t now_ms)
{
    int32_t turn_ms = match_whole_turn_ms(match, match_turn(match));
    if (cause_restarts_turn(cause) && !match->clock.refreshed) {
        return turn_ms;
    }
    return (int32_t)max_ms(match_remaining_ms(match, now_ms), min_ms(HOLD_FLOOR_MS, turn_ms));
}

struct event hold_pause_event(const struct match *match, enum cause cause, int64_t now_ms)
{
    struct event event = {
        .kind = EVENT_PAUSED,
        .turn = match_turn(match),
        .remaining_ms = resumed_turn_ms(match, cause, now_ms),
        .paused.cause = cause,
    };
    if (cause_is_incident(cause)) {
        event.paused.symptom_ms = (int32_t)min_ms(INT32_MAX, now_ms - match->hold.since_ms);
    }
    for (int seat = 0; cause == CAUSE_HANDOVER && seat < match->roster.count; seat++) {
        int64_t left_ms = presence_remaining_ms(match, seat, now_ms);
        if (left_ms >= 0) {
            event.paused.away_s[seat] = (uint16_t)min_ms(UINT16_MAX, left_ms / 1000 + 1);
        }
    }
    return event;
}
