/* Runs the lobbies and matches that this node owns: timers, batched commits, the lease, adoption
 * and incidents. It does no I/O itself, so the simulator runs it as it is.
 *
 *     request -> referee decides -> store commits -> match applies -> transport announces
 *
 * The caller passes input in as it arrives, then calls runtime_step once per turn of its loop, and
 * sleeps no later than runtime_next_wake_ms. */
#pragma once

#include "lobby/runtime/runtime_options.h"
#include "lobby/runtime/stats.h"

enum {
    /* Matches that may be waiting to be read at once, since a client can name any id. */
    RUNTIME_LOOKUPS_MAX = 20000,
};

struct runtime;

struct runtime *runtime_new(const struct runtime_options *options);

/* The store must not complete any call after this. */
void runtime_free(struct runtime *runtime);

/* Does what is due. Everything that reached a socket before `heard_through_ms` must have been
 * passed in: deadlines are judged by that time, so no move is beaten by a timer while it sits
 * unread. */
void runtime_step(struct runtime *runtime, int64_t heard_through_ms);

/* When runtime_step next needs `heard_through_ms` to have reached. May be in the past. */
int64_t runtime_next_wake_ms(const struct runtime *runtime);

/* Under load, a move that is read before this time commits no sooner. May be in the past. */
int64_t runtime_next_batch_ms(const struct runtime *runtime);

void runtime_request(struct runtime *runtime, const struct match_request *request);

/* An attach of the socket's that is still waiting is not to make it a spectator. */
void runtime_unwatch(struct runtime *runtime, int64_t match_id, uint64_t socket_id);

/* For a socket that holds a seat in the match. From any other, these mean nothing. */
void runtime_heard(struct runtime *runtime, int64_t match_id, uint64_t socket_id);
void runtime_pong(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int64_t n);
void runtime_closed(struct runtime *runtime, int64_t match_id, uint64_t socket_id, int close_code);

/* The answer to an ai_request. One that comes too late means nothing. */
void runtime_ai_reply(struct runtime *runtime, int64_t match_id, uint32_t seq, struct move move);

/* The lobby, which `owner` owns, has reached `version`. */
void runtime_lobby_changed(struct runtime *runtime, int64_t match_id, int32_t version,
                           int64_t owner);

/* Calls of runtime_lobby_changed may have been missed. */
void runtime_resync(struct runtime *runtime);

/* For input that is read now, and passed in later. */
struct receipt_time runtime_receipt_time(const struct runtime *runtime);

/* The oldest token that is still being checked came at `oldest_ms`, or NEVER_MS if there is none.
 * Its socket may be anyone's and carry a move, so no later deadline is enforced meanwhile. */
void runtime_await_tokens(struct runtime *runtime, int64_t oldest_ms);

/* A token that came at `came_ms` has proved to be that of a player in this match. If the database
 * left a look-up unanswered meanwhile for as long as makes an incident, it is one for this match
 * alone. */
void runtime_token_checked(struct runtime *runtime, int64_t match_id, int64_t came_ms,
                           int64_t unanswered_ms);

/* Whether an operator has asked this node to drain. */
bool runtime_drain_is_requested(const struct runtime *runtime);

/* Pauses every match, gives it up, and redirects its players if a neighbour takes it. */
void runtime_drain(struct runtime *runtime);
bool runtime_is_drained(const struct runtime *runtime);

/* Whether the node holds its lease, the database answers, and it is not draining. */
bool runtime_is_ready(const struct runtime *runtime);

/* Whether the database has been silent long enough to be an incident. */
bool runtime_database_is_away(const struct runtime *runtime);

/* The id to own new lobbies under. */
int64_t runtime_node(const struct runtime *runtime);

/* The match, if it is being played here. Valid until the next call into the runtime. */
const struct match *runtime_find(const struct runtime *runtime, int64_t match_id);

/* Lobbies and matches in memory, including those that are only being looked up. */
size_t runtime_match_count(const struct runtime *runtime);

/* The seats, taken or not, of the lobbies and matches that are run here. */
size_t runtime_seat_count(const struct runtime *runtime);

const struct runtime_stats *runtime_stats(const struct runtime *runtime);

/* Visits each match in play that someone is away from, with the seat whose time to come back runs
 * out first. It walks every match. */
void runtime_visit_absences(const struct runtime *runtime,
                            void (*visit)(void *context, int64_t match_id, int seat,
                                          int64_t deadline_ms),
                            void *context);

/* Walks every match. */
struct runtime_gauges runtime_gauges(const struct runtime *runtime);
