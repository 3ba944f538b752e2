/* Everything that can happen to one live match. Each call takes one input; match_step_advance must
 * follow, unless the call returns false or says otherwise. */
#pragma once

#include "lobby/runtime/live_match.h"

/* A match that is not open. `live` starts zeroed. */
void match_step_init(struct live_match *live, const struct node_view *node, int64_t id);

/* Frees what it holds, whatever its state, telling nobody. */
void match_step_free(struct live_match *live);

/* Looks at the match afresh, does the next thing, and fills in `needs`. */
void match_step_advance(struct live_match *live);

/* The pending write has its verdict. */
void match_step_written(struct live_match *live);

/* A read is being sent, and gives what it should ask. No advance is needed. */
struct match_query match_step_load_sent(struct live_match *live);

/* `record` is NULL if the read got no answer. False if it must be read again. */
bool match_step_loaded(struct live_match *live, const struct match_record *record);

/* Gives an open match up. Its players wait to be sent on to the new owner. */
void match_step_evict(struct live_match *live);

/* As the runtime's functions of these names. */
bool match_step_heard(struct live_match *live, uint64_t socket_id);
bool match_step_pong(struct live_match *live, uint64_t socket_id, int64_t n);
bool match_step_closed(struct live_match *live, uint64_t socket_id, int close_code);
bool match_step_ai_reply(struct live_match *live, uint32_t seq, struct move move);
bool match_step_token_checked(struct live_match *live, int64_t came_ms, int64_t unanswered_ms);
