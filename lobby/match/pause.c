#include "lobby/match/pause.h"

#include "engine/base/instant.h"
#include "lobby/match/presence.h"

/* People can bring these about, so their length alone voids no match. */
static bool is_man_made(enum cause cause)
{
    return cause == CAUSE_MASS_DISCONNECT || cause == CAUSE_DISCONNECT || cause == CAUSE_OPERATOR;
}

bool pause_begin(struct match *match, enum cause cause, int64_t since_ms, int64_t now_ms)
{
    struct pause *pause = &match->pause;
    /* Trouble that can void a match must not hide behind a pause that cannot. */
    bool takes_over = is_man_made(pause->cause) && !is_man_made(cause) && cause_is_incident(cause);
    /* Nor must a fresh turn hide behind a pause that gives none. */
    takes_over |= pause->cause == CAUSE_DISCONNECT && cause_restarts_turn(cause);
    if ((pause->active && !takes_over) || status_is_over(match->roster.status) ||
        (cause == CAUSE_MASS_DISCONNECT && pause->mass_disconnects >= PAUSE_MASS_DISCONNECTS_MAX)) {
        return false;
    }
    if (takes_over && pause->cause == CAUSE_OPERATOR && status_is_in_play(match->roster.status)) {
        pause_end(match, now_ms); /* so that the time to return which it has earned carries over */
    }
    pause->active = true;
    /* If the last pause is still unrecorded, the clock has stood since that one. */
    if (!pause->owes_event) {
        pause->cause = cause;
        pause->since_ms = since_ms;
        pause->declared_ms = now_ms;
    } else if (takes_over) {
        pause->cause = cause;
        pause->since_ms = min_ms(pause->since_ms, since_ms);
    }
    /* A lobby owes one too, in case its start is being committed. */
    pause->owes_event = true;
    return true;
}

/* Whether a seat keeps the time that it had left, rather than getting the full time to return.
 * Otherwise a player who stays away would gain time from every deploy and every hiccup. */
static bool keeps_its_absence(const struct presence *presence, const struct pause *pause)
{
    switch (pause->cause) {
    case CAUSE_HANDOVER:
        return presence->deadline_ms != NEVER_MS;
    case CAUSE_STALL:
        return presence->awaited && !pause->had_outage;
    case CAUSE_MASS_DISCONNECT:
        return presence->awaited;
    default:
        return false;
    }
}

/* The most time that anyone had left to come back, when this pause began. */
static int64_t return_left_ms(const struct match *match)
{
    int64_t most_ms = 0;
    for (int seat = 0; seat < match->roster.count; seat++) {
        int64_t deadline_ms = match->presence[seat].deadline_ms;
        if (deadline_ms != NEVER_MS && presence_matters(match, seat)) {
            most_ms = max_ms(most_ms, deadline_ms - match->pause.since_ms);
        }
    }
    return most_ms;
}

static void await_players(struct match *match, int64_t now_ms)
{
    const struct timing *timing = &match->roster.terms.timing;
    struct pause *pause = &match->pause;
    int64_t outage_ms = now_ms - pause->since_ms;

    pause->fatal |= outage_ms > timing->outage_void_ms && !is_man_made(pause->cause);
    pause->return_by_ms =
        now_ms + max_ms(max_ms(timing->return_ms, outage_ms), return_left_ms(match));

    int64_t floor_ms = min_ms(PAUSE_FLOOR_MS, timing->reconnect_ms);
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (player_computer_level(&match->roster.seats[seat]) > 0) {
            continue;
        }
        struct presence *presence = &match->presence[seat];
        presence->deadline_ms =
            keeps_its_absence(presence, pause)
                ? now_ms + max_ms(floor_ms, presence->deadline_ms - pause->since_ms)
                : pause->return_by_ms;
        /* Connected seats too: their socket may have died unnoticed. Any byte clears this. */
        presence->awaited = true;
    }
}

void pause_end(struct match *match, int64_t now_ms)
{
    if (!match->pause.active) {
        return;
    }
    match->pause.active = false;
    if (status_is_in_play(match->roster.status)) {
        await_players(match, now_ms);
    } else {
        match->pause.owes_event = false;
        presence_restart(match, now_ms);
    }
}

/* The latest `paused` event, or NULL unless the match is paused. Seats may have gone out since. */
static const struct event *pause_event_in_force(const struct match *match)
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

void pause_adopt(struct match *match, bool handed_over, int64_t since_ms, int64_t now_ms)
{
    const struct event *pause = pause_event_in_force(match);
    bool planned = handed_over && pause != NULL && pause->paused.cause == CAUSE_HANDOVER;

    pause_begin(match, planned ? CAUSE_HANDOVER : CAUSE_CRASH, since_ms, now_ms);
    if (!planned) {
        forget_absences(match, since_ms);
        return;
    }
    match->pause.owes_event = false;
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
    return (int32_t)max_ms(match_remaining_ms(match, now_ms), min_ms(PAUSE_FLOOR_MS, turn_ms));
}

struct event pause_event(const struct match *match, enum cause cause, int64_t now_ms)
{
    struct event event = {
        .kind = EVENT_PAUSED,
        .turn = match_turn(match),
        .remaining_ms = resumed_turn_ms(match, cause, now_ms),
        .paused.cause = cause,
    };
    if (cause_is_incident(cause)) {
        event.paused.symptom_ms = (int32_t)min_ms(INT32_MAX, now_ms - match->pause.since_ms);
    }
    for (int seat = 0; cause == CAUSE_HANDOVER && seat < match->roster.count; seat++) {
        int64_t left_ms = presence_remaining_ms(match, seat, now_ms);
        if (left_ms >= 0) {
            event.paused.away_s[seat] = (uint16_t)min_ms(UINT16_MAX, left_ms / 1000 + 1);
        }
    }
    return event;
}
