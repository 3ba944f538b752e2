/* One match and its two sockets, in whichever dialect. */
#pragma once

#include "ops/loadgen/state.h"

/* For the run. */

void duel_seat(struct duel *duel);

/* A move is due. It is sent as soon as its player has been told of the one before. */
void duel_offer(struct duel *duel, bool last);

/* Moves if half the turn has gone and the pace has not reached this match yet. */
void duel_keep_alive(struct duel *duel, int64_t now_ns);

void duel_finish(struct duel *duel);

/* For dialects. `turn_ms` is the time for the next move, or 0 if there is no clock. */

void player_connect(struct player *player, const char *url);
__attribute__((format(printf, 2, 3))) void player_send(struct player *player, const char *format,
                                                       ...);
void player_started(struct player *player, int seat, int64_t turn_ms);
void player_told(struct player *player, int64_t ply, int64_t turn_ms);

void duel_enrolled(struct duel *duel);
void duel_resumed(struct duel *duel, int64_t turn_ms);
void duel_ended(struct duel *duel, bool by_timeout);

/* Gives the match up. That fails the run unless the match had started. */
void duel_lose(struct duel *duel, const char *why);
