/* Matches for tests on any terms, on the timing of duel.h, whose functions drive these too. */
#pragma once

#include "lobby/match/pause.h"
#include "tests/unit/lobby/duel.h"

struct sample_spec {
    int64_t stake;
    enum mode mode;
    enum format format;
    enum clock_kind clock;
    struct company company; /* of p_1; p_2 and so on take the seats that are left */
};

struct roster sample_lobby(struct sample_spec spec);

/* Starts at time 0, with everyone attached. Release with match_free. */
struct match sample_start(struct sample_spec spec);

/* Each of these expects `events`, in the words of duel_expect, and applies them. */
void sample_move(struct match *match, const char *move, int64_t now_ms, const char *events);
void sample_resign(struct match *match, int seat, int64_t now_ms, const char *events);
void sample_undo(struct match *match, int seat, int64_t now_ms, const char *events);
void sample_expire(struct match *match, int64_t deadline_ms, const char *events);

/* Trouble that is declared at once, and recorded when it is over. */
void sample_suffer(struct match *match, enum cause cause, int64_t from_ms, int64_t to_ms,
                   const char *events);

/* `seats` has a bit for each. */
void sample_arrive(struct match *match, unsigned seats);
void sample_leave(struct match *match, unsigned seats, int64_t now_ms);

/* `paid` reads like "920 0, fee 80". */
void sample_expect_paid(const struct match *match, const char *paid);

/* Rebuilds the match from what is stored of its events, and expects all that lasts to be the same.
 */
void sample_expect_restored(const struct match *match);
