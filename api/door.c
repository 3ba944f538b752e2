#include "api/door.h"

#include <stdlib.h>

#include "api/ids.h"
#include "api/state.h"
#include "api/views.h"
#include "lobby/accounts/tokens.h"
#include "lobby/memory.h"

/* Names the session by id, since it may close while we wait. */
struct knock {
    struct api *api;
    uint64_t session_id;
};

static void turn_away(const struct session *session, enum problem_kind kind)
{
    struct problem problem = problem_of(kind);
    session_refuse(session, problem, NULL);
    session_close(session, problem.status == 401 ? CLOSE_UNAUTHORIZED : WEBSOCKET_TRY_LATER,
                  problem.code);
}

static void welcome(struct session *session, const struct caller *caller)
{
    session->player_id = caller->player.id;
    session->expires_ms = api_now_ms() + caller->expires_in_ms;
    session->lasting_match_id = caller->expired_in_match ? caller->match_id : 0;
    session_send(session, json_pack("{s:s, s:o, s:o}", "type", "welcome", "player",
                                    view_player(&caller->player), "match_id",
                                    id_json(ID_MATCH, caller->match_id)));
    websocket_resume(session->api->server, session->id);
}

static void on_caller(void *context, const struct pg_reply *reply)
{
    struct knock knock = *(struct knock *)context;
    free(context);
    if (reply->status == PG_UNAVAILABLE) {
        host_door_failed(knock.api->host);
    }
    struct session *session = session_find(knock.api, knock.session_id);
    if (session == NULL) {
        return;
    }

    struct caller caller;
    if (reply->status != PG_OK) {
        turn_away(session, reply->status == PG_OVERLOADED ? PROBLEM_BUSY : PROBLEM_UNAVAILABLE);
    } else if (!tokens_read_caller(reply->rows, &caller)) {
        turn_away(session, PROBLEM_UNAUTHORIZED);
    } else if (caller.expires_in_ms < 0 && !caller.expired_in_match) {
        turn_away(session, PROBLEM_TOKEN_EXPIRED);
    } else {
        welcome(session, &caller);
    }
}

void door_admit(struct session *session, const char *token)
{
    struct api *api = session->api;
    if (host_database_is_away(api->host)) {
        turn_away(session, PROBLEM_UNAVAILABLE);
        return;
    }
    struct knock *knock = memory_zeroed(1, sizeof *knock);
    *knock = (struct knock){api, session->id};
    websocket_pause(api->server, session->id);
    tokens_look_up((struct pg_call){api->options.door, on_caller, knock}, token);
}
