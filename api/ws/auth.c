#include "api/ws/auth.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/state.h"
#include "api/ws/dispatch.h"
#include "engine/base/digest.h"
#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/accounts/tokens.h"

struct kept_message {
    struct websocket_message message;
    struct receipt_time received;
};

struct token_check {
    STAILQ_ENTRY(token_check) queue;
    struct session *session;
    char digest[DIGEST_SIZE];
    int64_t came_ms;
    bool within_rate;
    uint64_t sign_outs; /* heard of before the look-up */

    struct kept_message kept[AUTH_KEPT_MESSAGES_MAX];
    int kept_count;
    size_t kept_bytes;
    bool paused;
    uint16_t close_code; /* 0 while the socket is open */
};

static void welcome(struct session *session, const struct caller *caller)
{
    session_set_player(session, caller->player.id);
    session->token_id = caller->token_id;
    session->expires_ms = api_now_ms() + caller->expires_in_ms;
    session->lasting_match_id = caller->expired_in_match ? caller->match_id : 0;
    session->own_match_id = caller->match_id;
    session_send(session, json_pack("{s:s, s:o, s:o}", "type", "welcome", "player",
                                    view_player(&caller->player), "match_id",
                                    id_json(ID_MATCH, caller->match_id)));
}

static void let_in(const struct token_check *check, const struct caller *caller)
{
    struct session *session = check->session;
    struct api *api = session->api;
    welcome(session, caller);
    for (int i = 0; i < check->kept_count; i++) {
        dispatch_kept_message(session, &check->kept[i].message, check->kept[i].received);
    }
    runtime_token_checked(api->runtime, caller->match_id, check->came_ms);
    if (check->paused) {
        websocket_resume(api->server, session->id);
    }
    if (check->sign_outs != api->revocation.sign_outs) {
        revocation_check(api, caller->player.id);
    }
}

static void judge(const struct token_check *check, const PGresult *rows, int row)
{
    struct session *session = check->session;
    struct caller caller;
    if (!tokens_read_caller_at(rows, row, &caller)) {
        session_turn_away(session, PROBLEM_UNAUTHORIZED);
    } else if (caller.expires_in_ms < 0 && !caller.expired_in_match) {
        session_turn_away(session, PROBLEM_TOKEN_EXPIRED);
    } else if ((!check->within_rate && caller.match_id == 0) ||
               !limiter_allow(&session->api->limits.messages, (uint64_t)caller.player.id,
                              api_now_ms())) {
        session_turn_away(session, PROBLEM_RATE_LIMITED);
    } else {
        let_in(check, &caller);
    }
}

static void finish_first(struct auth_queue *queue)
{
    struct token_check *check = STAILQ_FIRST(&queue->waiting);
    STAILQ_REMOVE_HEAD(&queue->waiting, queue);
    queue->count--;
    check->session->token_check = NULL;
    if (check->close_code != 0) {
        session_end(check->session, check->close_code);
    }
    for (int i = 0; i < check->kept_count; i++) {
        free((void *)check->kept[i].message.data);
    }
    free(check);
}

struct receipt_time auth_receipt_time(const struct session *session)
{
    struct receipt_time received = runtime_receipt_time(session->api->runtime);
    int64_t since_ms = max_ms(net_backlog_ms(session->api->server, session->id),
                              received.after_ms - AUTH_BACKLOG_MAX_MS);
    received.after_ms = since_ms != INT64_MAX ? since_ms : received.after_ms;
    return received;
}

void auth_tell_runtime(struct api *api)
{
    const struct token_check *oldest = STAILQ_FIRST(&api->auth.waiting);
    int64_t since_ms = oldest != NULL ? oldest->came_ms - api->auth.backlog_ms : NEVER_MS;
    int64_t unread_ms = net_server_backlog_ms(api->server);
    if (unread_ms < since_ms) {
        since_ms = min_ms(since_ms, max_ms(unread_ms, api_now_ms() - AUTH_BACKLOG_MAX_MS));
    }
    runtime_await_tokens(api->runtime, since_ms);
}

/* Play is paused, so those who have sent nothing else lose nothing by trying again later. */
static void turn_away_idle(struct auth_queue *queue)
{
    const struct token_check *check = NULL;
    STAILQ_FOREACH (check, &queue->waiting, queue) {
        if (check->kept_count == 0) {
            session_turn_away(check->session, PROBLEM_UNAVAILABLE);
        }
    }
}

static void look_up(struct api *api);

static void on_retry(uv_timer_t *timer)
{
    look_up(timer->data);
}

static void on_looked_up(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    struct auth_queue *queue = &api->auth;
    int count = queue->in_flight;
    queue->in_flight = 0;
    if (queue->closed) {
        return;
    }
    if (reply->status != PG_OK) {
        if (runtime_database_is_away(api->runtime)) {
            turn_away_idle(queue);
        }
        uv_timer_start(&queue->retry, on_retry, AUTH_RETRY_MS, 0);
        return;
    }
    for (int row = 0; row < count; row++) {
        judge(STAILQ_FIRST(&queue->waiting), reply->rows, row);
        finish_first(queue);
    }
    auth_tell_runtime(api);
    look_up(api);
}

static void look_up(struct api *api)
{
    struct auth_queue *queue = &api->auth;
    if (queue->count == 0 || queue->in_flight > 0 || uv_is_active((uv_handle_t *)&queue->retry)) {
        return;
    }
    struct buffer digests = {0};
    for (const struct token_check *check = STAILQ_FIRST(&queue->waiting);
         check != NULL && queue->in_flight < AUTH_BATCH_MAX; check = STAILQ_NEXT(check, queue)) {
        buffer_printf(&digests, "%s%s", queue->in_flight++ > 0 ? " " : "", check->digest);
    }
    buffer_append(&digests, "", 1);
    tokens_look_up_all(
        (struct pg_call){.pool = api->options.tokens, .done = on_looked_up, .context = api},
        digests.data);
    buffer_release(&digests);
}

void auth_init(struct api *api, uv_loop_t *loop)
{
    STAILQ_INIT(&api->auth.waiting);
    uv_timer_init(loop, &api->auth.retry);
    api->auth.retry.data = api;
}

void auth_close(struct api *api)
{
    api->auth.closed = true;
    uv_close((uv_handle_t *)&api->auth.retry, NULL);
    while (api->auth.count > 0) {
        finish_first(&api->auth);
    }
}

void auth_begin(struct session *session, const char *token, bool within_rate)
{
    struct api *api = session->api;
    if (runtime_database_is_away(api->runtime) || api->auth.count == AUTH_WAITING_MAX) {
        session_turn_away(session,
                          api->auth.count < AUTH_WAITING_MAX ? PROBLEM_UNAVAILABLE : PROBLEM_BUSY);
        return;
    }
    struct token_check *check = memory_zeroed(1, sizeof *check);
    *check = (struct token_check){
        .session = session,
        .came_ms = runtime_receipt_time(api->runtime).after_ms,
        .within_rate = within_rate,
        .sign_outs = api->revocation.sign_outs,
    };
    digest_of(token, strlen(token), check->digest);
    api->auth.backlog_ms = max_ms(api->auth.count > 0 ? api->auth.backlog_ms : 0,
                                  check->came_ms - auth_receipt_time(session).after_ms);
    session->token_check = check;
    STAILQ_INSERT_TAIL(&api->auth.waiting, check, queue);
    api->auth.count++;
    auth_tell_runtime(api);
    look_up(api);
}

void auth_keep(struct session *session, const struct websocket_message *message)
{
    struct token_check *check = session->token_check;
    struct kept_message *kept = &check->kept[check->kept_count++];
    *kept = (struct kept_message){*message, auth_receipt_time(session)};
    kept->message.data = memory_copy(message->data, message->bytes + 1);
    check->kept_bytes += message->bytes;
    if (check->kept_count == AUTH_KEPT_MESSAGES_MAX || check->kept_bytes >= AUTH_KEPT_BYTES_MAX) {
        check->paused = true;
        websocket_pause(session->api->server, session->id);
    }
}

void auth_note_close(struct session *session, uint16_t code)
{
    session->token_check->close_code = code;
}
