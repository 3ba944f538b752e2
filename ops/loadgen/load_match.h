/* One match and its two sockets, in whichever protocol. */
#pragma once

#include <jansson.h>

#include "api/net/ws/websocket.h"
#include "ops/loadgen/load_state.h"

/* For the run. */

void load_match_seat(struct load_match *match);

/* Moves if half the turn has gone and the pace has not reached this match yet. */
void load_match_keep_alive(struct load_match *match, int64_t now_ns);

void load_match_finish(struct load_match *match);

/* For protocols. `turn_ms` is the time for the next move, or 0 if there is no clock. */

void load_player_connect(struct load_player *player, const char *url);
__attribute__((format(printf, 2, 3))) void load_player_send(struct load_player *player,
                                                            const char *format, ...);
void load_player_started(struct load_player *player, int seat, int64_t turn_ms);
void load_player_saw_move(struct load_player *player, int64_t ply, int64_t turn_ms);
void load_player_saw_end(struct load_player *player, bool by_timeout);

void load_match_signed_in(struct load_match *match);
void load_match_resumed(struct load_match *match, int64_t turn_ms);

/* Gives the match up. That fails the run unless the match had started. */
void load_match_abandon(struct load_match *match, const char *why);

/* Gives the run up, which still ends its matches. Only the first reason is printed. */
__attribute__((format(printf, 2, 3))) void load_fail(struct load *load, const char *format, ...);

/* The timetable of moves. Slots are evenly spaced, and go to the matches in rotation. */

int64_t pace_window_start_ns(const struct load *load);
int64_t pace_window_end_ns(const struct load *load);

/* Offers each move that is due before `until_ns` to its match. */
void pace_offer(struct load *load, int64_t until_ns);

/* REST calls to the server under load. */

/* POSTs `body`, which it takes, or GETs if that is NULL, with the player's token if there is one.
 * `on_reply` borrows the reply. Anything but success loses the player's match instead. */
__attribute__((format(printf, 4, 5))) void
load_player_request(struct load_player *player, json_t *body,
                    void (*on_reply)(struct load_player *player, const json_t *reply),
                    const char *path, ...);

/* How to speak to one kind of server. The benchmarks add protocols for the servers that they
 * compare Barricade with, so that one generator drives them all. A protocol reports through the
 * functions above. */

/* Those marked optional may be NULL. */
struct load_protocol {
    /* Optional. Sets `server_checked` if the server may be loaded, or else fails the run. */
    void (*check_server)(struct load *load);
    /* Optional. Gets both players an account, and then calls load_match_signed_in. */
    void (*sign_in)(struct load_match *match);
    /* Leads to load_player_connect, and then load_player_started, for both players. */
    void (*seat)(struct load_match *match);
    /* Optional. The player's socket has opened. */
    void (*on_open)(struct load_player *player);
    void (*on_message)(struct load_player *player, const struct websocket_message *message);
    void (*move)(struct load_player *player, int ply, const char *move);
    /* Optional, for a server whose matches outlast their sockets. Leads to load_player_saw_end. */
    void (*resign)(struct load_match *match);
};

extern const struct load_protocol BARRICADE_PROTOCOL;
