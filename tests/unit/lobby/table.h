/* Matches for tests on any terms, on the timing of duel.h, whose functions drive these too. */
#pragma once

#include "lobby/match/pause.h"
#include "tests/unit/lobby/duel.h"

struct table_plan {
    int64_t stake;
    enum mode mode;
    enum format format;
    enum clock_kind clock;
    struct company company; /* of p_1; p_2 and so on take the seats that are left */
};

struct roster table_lobby(struct table_plan plan);

/* Starts at time 0, with everyone attached. Release with match_free. */
struct match table_start(struct table_plan plan);

/* Each of these expects `events`, in the words of duel_expect, and applies them. */
void table_move(struct match *match, const char *move, int64_t now_ms, const char *events);
void table_resign(struct match *match, int seat, int64_t now_ms, const char *events);
void table_undo(struct match *match, int seat, int64_t now_ms, const char *events);
void table_expire(struct match *match, int64_t deadline_ms, const char *events);

/* Trouble that is declared at once, and recorded when it is over. */
void table_suffer(struct match *match, enum cause cause, int64_t from_ms, int64_t to_ms,
                  const char *events);

/* `seats` has a bit for each. */
void table_arrive(struct match *match, unsigned seats);
void table_leave(struct match *match, unsigned seats, int64_t now_ms);

/* `paid` reads like "920 0, fee 80". */
void table_expect_paid(const struct match *match, const char *paid);

/* Rebuilds the match from what is stored of its events, and expects all that lasts to be the same.
 */
void table_expect_restored(const struct match *match);
