/* A duel for tests, on the default timing: a stake of 500, p_1 in seat 0 and p_2 in seat 1. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/base/instant.h"
#include "lobby/match/presence.h"
#include "lobby/match/referee.h"

enum {
    DUEL_ID = 7,
    TURN_MS = 90000,
    RECONNECT_MS = 60000,
    READY_MS = 20000,
    RTT_MAX_MS = 1000,
    RETURN_MS = 120000,
    OUTAGE_VOID_MS = 600000,
};

/* After these, e9 wins for seat 0. */
#define DUEL_ALL_BUT_WON "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3"

/* A lobby that `players` have joined. */
struct roster duel_lobby(int players);

/* Starts at time 0, with both players attached. Release with match_free. */
void duel_start(struct match *match);

void duel_apply(struct match *match, struct decision decision, int64_t now_ms);

struct ruling duel_ask(const struct match *match, int seat, int64_t ply, const char *move,
                       int64_t received_ms);

/* Plays legal moves, separated by spaces, all at one time. */
void duel_play(struct match *match, const char *moves, int64_t now_ms);

/* `events` reads like "moved e2 by 0 in 5, 1 has 90000", "paused stall, 0 has 90000" or
 * "ended win timeout 0x2", with "; " between two. */
void duel_expect(struct decision decision, const char *events);

/* Expects `events` of referee_proceed, and applies them. */
void duel_proceed(struct match *match, int64_t now_ms, const char *events);

/* Expects the next deadline, and the ending if it passes. Changes nothing. */
void duel_expect_expiry(const struct match *match, int64_t deadline_ms, const char *ending);
