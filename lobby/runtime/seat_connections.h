/* The sockets at a table: who holds each seat, pings and silence, and telling them things. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/runtime.h"
#include "lobby/runtime/transport.h"

void places_init(struct table *table);

/* The seat that `socket` holds, or SEAT_NONE. */
int places_seat_of(const struct table *table, uint64_t socket_id);

size_t places_viewers(const struct table *table, uint64_t socket_ids[SEATS_MAX]);

/* These fill in the notice's match, its id and the time. */
void places_tell(struct table *table, uint64_t socket_id, struct outgoing outgoing);
void places_tell_some(struct table *table, const uint64_t *socket_ids, size_t count,
                      struct outgoing outgoing);
void places_tell_all(struct table *table, struct outgoing outgoing);

/* The newest socket holds the seat. */
void places_take(struct table *table, int seat, const struct match_request *attach);
void places_heard(struct table *table, int seat);
void places_closed(struct table *table, int seat);

void places_ping(struct table *table, int seat, int count);
void places_ping_all(struct table *table);

/* The lowest recent round trip of the seat's socket. 0 if there is none, or for SEAT_NONE. */
int64_t places_lag_ms(const struct table *table, int seat);

/* Everyone has just been told something. Pings that are nearly due go in the same write. */
void places_ping_along(struct table *table, int64_t now_ms);

/* Within an advance: sends due pings, notices silence, and announces changes of presence. */
void places_tend(struct table *table);

/* After a hold, silence counts from now, and everyone is asked whether they are there. */
void places_start_afresh(struct table *table);

/* Takes the drawn seats. No absence or silence counts from before the start, however long that took
 * to commit. */
void places_start_match(struct table *table, const struct roster *roster);

/* Takes a newer roster. Sockets follow their players, and those of players who left are let go. */
void places_reseat(struct table *table, const struct roster *roster);

/* Lets every socket go. */
void places_release(struct table *table);

/* Turns each socket back into a waiting attach, which learns where the match went. */
void places_evict(struct table *table);
