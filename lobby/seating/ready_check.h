/* The ready check, and the other ways to lose a seat before the start. Sets of seats are masks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/heartbeat.h"
#include "lobby/match/match.h"
#include "lobby/seating/eligibility.h"

struct ready_check {
    int64_t deadline_ms;
    unsigned confirmed;
    unsigned passed;
    bool excused; /* we restarted it after trouble of our own, so failing it is no strike */
};

/* Who loses their seat, and why. */
struct unseating {
    unsigned seats;
    bool strike;
    const char *codes[SEATS_MAX]; /* static */
};

struct ready_check ready_begin(const struct terms *terms, bool excused, int64_t now_ms);

/* False if it comes too late. */
bool ready_confirm(struct ready_check *check, int seat, int64_t now_ms);

/* Passes the seat if it has confirmed and `heartbeat` is good. A pass lasts until it is revoked. */
void ready_measure(struct ready_check *check, const struct terms *terms, int seat,
                   const struct heartbeat *heartbeat, int64_t now_ms);

/* The socket that passed is gone. The confirmation stands. */
void ready_revoke(struct ready_check *check, int seat);

bool ready_all_passed(const struct ready_check *check, const struct roster *roster);

/* Those who have not passed, when the time is up. */
struct unseating ready_failures(const struct ready_check *check, const struct roster *roster);

/* Those of a lobby who may not play after all. `player_statuses` is by seat. */
struct unseating ready_ineligible(const struct roster *roster, const struct policy *policy,
                                  const struct player_status *player_statuses);

/* Those of an open lobby who have been away too long at `at_ms`. */
struct unseating ready_absentees(const struct match *match, int64_t at_ms);
