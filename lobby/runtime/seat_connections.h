/* The sockets of a live match: who holds each seat, pings and silence, and sending to them. */
#pragma once

#include "lobby/runtime/live_match.h"

void connections_init(struct live_match *live);

/* The seat that the socket holds, or SEAT_NONE. */
int connections_seat_of(const struct live_match *live, uint64_t socket_id);

size_t connections_socket_ids(const struct live_match *live, uint64_t socket_ids[SEATS_MAX]);

/* These fill in the message's match, its id and the time. */
void connections_send(struct live_match *live, uint64_t socket_id, struct outgoing outgoing);
void connections_send_some(struct live_match *live, const uint64_t *socket_ids, size_t count,
                           struct outgoing outgoing);
void connections_send_all(struct live_match *live, struct outgoing outgoing);

/* An event, a state or a `synced`, with hints if the socket asked for them and gets the turn. */
void connections_send_hinted(struct live_match *live, uint64_t socket_id, struct outgoing outgoing);

/* The same for an event, to every socket. */
void connections_announce(struct live_match *live, const struct event *event);

/* The newest socket holds the seat. */
void connections_attach(struct live_match *live, int seat, const struct match_request *attach);

/* False if no other socket is present in the seat. Otherwise this one is told that it is held. */
bool connections_defer_to_holder(struct live_match *live, int seat, uint64_t socket_id);
void connections_heard(struct live_match *live, int seat);
void connections_closed(struct live_match *live, int seat, int close_code);
void connections_ponged(struct live_match *live, int seat, int64_t n, int64_t now_ms);

void connections_ping(struct live_match *live, int seat, int count);
void connections_ping_all(struct live_match *live);

/* The lowest recent round trip of the seat's socket. 0 if there is none, or for SEAT_NONE. */
int64_t connections_lag_ms(const struct live_match *live, int seat);

/* Everyone has just been told something. Pings that are nearly due go in the same write. */
void connections_ping_early(struct live_match *live, int64_t now_ms);

/* Within an advance: sends due pings, and notices silence. */
void connections_check_heartbeats(struct live_match *live);

/* Within an advance: tells the others who has come or gone. */
void connections_announce_presence(struct live_match *live);

/* After a pause, silence counts from now, and everyone is asked whether they are there. */
void connections_resume(struct live_match *live);

/* Takes the drawn seats. No absence or silence counts from before the start, however long that took
 * to commit. */
void connections_start_match(struct live_match *live, const struct roster *roster);

/* Takes a newer roster. Sockets follow their players, and those of players who left are let go. */
void connections_reseat(struct live_match *live, const struct roster *roster);

/* Lets every socket go. */
void connections_release(struct live_match *live);
