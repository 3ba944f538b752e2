#include "api/socket/door.h"

#include <stdlib.h>

#include "api/state.h"
#include "api/wire/ids.h"
#include "api/wire/views.h"
#include "lobby/accounts/tokens.h"
#include "lobby/memory.h"

/* Names the session by id, since it may close while we wait. */
struct knock {
    struct api *api;
    uint64_t session_id;
    bool within_rate;
    uint64_t sign_outs; /* heard of before the look-up */
};

static void welcome(struct session *session, const struct caller *caller)
{
    session_set_player(session, caller->player.id);
    session->token_id = caller->token_id;
    session->expires_ms = api_now_ms() + caller->expires_in_ms;
    session->lasting_match_id = caller->expired_in_match ? caller->match_id : 0;
    session_send(session, json_pack("{s:s, s:o, s:o}", "type", "welcome", "player",
                                    view_player(&caller->player), "match_id",
                                    id_json(ID_MATCH, caller->match_id)));
    websocket_resume(session->api->server, session->id);
}

static void judge(struct session *session, const struct knock *knock, const PGresult *rows)
{
    struct api *api = session->api;
    struct caller caller;
    if (!tokens_read_caller(rows, &caller)) {
        session_turn_away(session, PROBLEM_UNAUTHORIZED);
    } else if (caller.expires_in_ms < 0 && !caller.expired_in_match) {
        session_turn_away(session, PROBLEM_TOKEN_EXPIRED);
    } else if ((!knock->within_rate && caller.match_id == 0) ||
               !limiter_allow(&api->limits.messages, (uint64_t)caller.player.id, api_now_ms())) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
    } else {
        welcome(session, &caller);
        if (knock->sign_outs != api->revocation.sign_outs) {
            revocation_check(api, caller.player.id);
        }
    }
}

static void on_caller(void *context, const struct pg_reply *reply)
{
    struct knock knock = *(struct knock *)context;
    free(context);
    /* A flood can fill the other queue, and must not be able to pause play by it. */
    if (reply->status == PG_UNAVAILABLE && knock.within_rate) {
        host_door_failed(knock.api->host);
    }
    struct session *session = session_find(knock.api, knock.session_id);
    if (session == NULL) {
        return;
    }
    if (reply->status == PG_OK) {
        judge(session, &knock, reply->rows);
    } else {
        session_turn_away(session,
                          reply->status == PG_OVERLOADED ? PROBLEM_BUSY : PROBLEM_UNAVAILABLE);
    }
}

void door_admit(struct session *session, const char *token, bool within_rate)
{
    struct api *api = session->api;
    if (host_database_is_away(api->host)) {
        session_turn_away(session, PROBLEM_UNAVAILABLE);
        return;
    }
    struct knock *knock = memory_zeroed(1, sizeof *knock);
    *knock = (struct knock){api, session->id, within_rate, api->revocation.sign_outs};
    websocket_pause(api->server, session->id);
    struct pg_pool *pool = within_rate ? api->options.door : api->options.side_door;
    tokens_look_up((struct pg_call){pool, on_caller, knock}, token);
}
