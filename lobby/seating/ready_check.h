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
    bool excused;     /* it began again at a time that nobody chose, so failing it is no strike */
    bool awaits_host; /* it is not running, and takes no confirmation */
};

/* Who loses their seat, and why. */
struct unseating {
    unsigned seats;
    bool strike;
    const char *codes[SEATS_MAX]; /* static */
};

struct ready_check ready_begin(const struct terms *terms, bool excused, int64_t now_ms);

/* An invitation's host leaves the page to send the link, so no check runs out on them while they
 * are away. `ready_await_host` stands in its place, and a new one begins when they are back. */
bool ready_lacks_host(const struct match *match);
struct ready_check ready_await_host(void);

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

/* While no check runs: when an absent seat is given up, or NEVER_MS. An invitation's host has
 * `invite_ms`, unless the others have longer. */
int64_t ready_seat_kept_until_ms(const struct match *match, int seat, int64_t invite_ms);

/* Those who have been away too long at `at_ms`. */
struct unseating ready_absentees(const struct match *match, int64_t invite_ms, int64_t at_ms);
