#include "api/ws/socket_auth.h"

#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/net/buffer.h"
#include "api/net/clock.h"
#include "engine/base/digest.h"
#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/accounts/tokens.h"
#include "lobby/store/encode.h"

enum {
    AUTH_BATCH_MAX = 128,
    AUTH_WAITING_MAX = 50000,
    AUTH_RETRY_MS = 100,
    /* Past either of these, a socket is not read until its token has been checked. */
    AUTH_KEPT_MESSAGES_MAX = 8,
    AUTH_KEPT_BYTES_MAX = 1024,
    /* The longest wait for a share of the loop that we allow for: a sender can lengthen its own. */
    AUTH_BACKLOG_MAX_MS = 1000,
};

struct kept_message {
    struct websocket_message message;
    struct receipt_time received;
};

struct token_check {
    STAILQ_ENTRY(token_check) queue;
    struct session *session;
    char digest[DIGEST_SIZE];
    int64_t came_ms;
    int64_t unanswered_ms; /* the longest that one look-up has kept it waiting */
    bool within_rate;
    uint64_t sign_outs; /* heard of before the look-up */

    struct kept_message kept[AUTH_KEPT_MESSAGES_MAX];
    int kept_count;
    size_t kept_bytes;
    bool paused;
    uint16_t close_code; /* 0 while the socket is open */
};

/* The rows are in rising order. */
static bool is_listed(const PGresult *rows, int64_t token_id)
{
    int low = 0;
    int high = PQntuples(rows);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (pg_int(rows, middle, 0) < token_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < PQntuples(rows) && pg_int(rows, low, 0) == token_id;
}

/* The sockets of one player, or with 0 all of them. */
struct revocation_check {
    struct socket_auth *auth;
    int64_t player_id;
};

static struct session *first_of(struct revocation_check check)
{
    return check.player_id != 0 ? sessions_of_player(check.auth->sessions, check.player_id)
                                : check.auth->sessions->by_id;
}

static struct session *next_of(struct revocation_check check, const struct session *session)
{
    return check.player_id != 0 ? LIST_NEXT(session, of_player) : session->hh.next;
}

static void on_revoked(void *context, const struct pg_reply *reply)
{
    struct revocation_check check = *(struct revocation_check *)context;
    free(context);
    if (reply->status != PG_OK) {
        check.auth->revocation_failed = true;
        return;
    }
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        if (is_listed(reply->rows, each->token_id)) {
            session_close_with_error(each, PROBLEM_SIGNED_OUT);
        }
    }
}

static void check_revoked(struct socket_auth *auth, int64_t player_id)
{
    struct revocation_check check = {auth, player_id};
    size_t count = 0;
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        count += each->player_id != 0;
    }
    if (count == 0) {
        return;
    }
    int64_t *ids = memory_zeroed(count, sizeof *ids);
    count = 0;
    for (struct session *each = first_of(check); each != NULL; each = next_of(check, each)) {
        if (each->player_id != 0) {
            ids[count++] = each->token_id;
        }
    }
    char *array = encode_ids(ids, count);
    void *context = memory_copy(&check, sizeof check);
    tokens_find_ended((struct pg_call){auth->reads, on_revoked, context, PG_NODE}, array);
    free(array);
    free(ids);
}

void socket_auth_signed_out(struct socket_auth *auth, int64_t player_id)
{
    auth->sign_outs++;
    check_revoked(auth, player_id);
}

void socket_auth_tick(struct socket_auth *auth)
{
    if (auth->revocation_failed && !runtime_database_is_away(auth->runtime)) {
        auth->revocation_failed = false;
        check_revoked(auth, 0);
    }
}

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

static void admit(struct socket_auth *auth, const struct token_check *check,
                  const struct caller *caller)
{
    struct session *session = check->session;
    welcome(session, caller);
    for (int i = 0; i < check->kept_count; i++) {
        auth->on_message(session, &check->kept[i].message, check->kept[i].received);
    }
    runtime_token_checked(auth->runtime, caller->match_id, check->came_ms, check->unanswered_ms);
    if (check->paused) {
        websocket_resume(auth->sessions->server, session->id);
    }
    if (check->sign_outs != auth->sign_outs) {
        check_revoked(auth, caller->player.id);
    }
}

static void take_row(struct socket_auth *auth, const struct token_check *check,
                     const PGresult *rows, int row)
{
    struct session *session = check->session;
    struct caller caller;
    if (!tokens_read_caller_at(rows, row, &caller)) {
        session_close_with_error(session, PROBLEM_UNAUTHORIZED);
    } else if (caller.expires_in_ms < 0 && !caller.expired_in_match) {
        session_close_with_error(session, PROBLEM_TOKEN_EXPIRED);
    } else if ((!check->within_rate && caller.match_id == 0) ||
               !limiter_allow(auth->message_rate, (uint64_t)caller.player.id, api_now_ms())) {
        session_close_with_error(session, PROBLEM_RATE_LIMITED);
    } else {
        admit(auth, check, &caller);
    }
}

static void finish_first(struct socket_auth *auth)
{
    struct token_check *check = STAILQ_FIRST(&auth->waiting);
    STAILQ_REMOVE_HEAD(&auth->waiting, queue);
    auth->count--;
    check->session->token_check = NULL;
    if (check->close_code != 0) {
        auth->on_closed(check->session, check->close_code);
    }
    for (int i = 0; i < check->kept_count; i++) {
        free((void *)check->kept[i].message.data);
    }
    free(check);
}

struct receipt_time socket_auth_receipt_time(const struct socket_auth *auth,
                                             const struct session *session)
{
    struct receipt_time received = runtime_receipt_time(auth->runtime);
    int64_t since_ms = max_ms(net_backlog_ms(auth->sessions->server, session->id),
                              received.after_ms - AUTH_BACKLOG_MAX_MS);
    received.after_ms = since_ms != INT64_MAX ? since_ms : received.after_ms;
    return received;
}

void socket_auth_report_backlog(const struct socket_auth *auth)
{
    const struct token_check *oldest = STAILQ_FIRST(&auth->waiting);
    int64_t since_ms = oldest != NULL ? oldest->came_ms - auth->backlog_ms : NEVER_MS;
    int64_t unread_ms = net_server_backlog_ms(auth->sessions->server);
    if (unread_ms < since_ms) {
        since_ms = min_ms(since_ms, max_ms(unread_ms, api_now_ms() - AUTH_BACKLOG_MAX_MS));
    }
    runtime_await_tokens(auth->runtime, since_ms);
}

/* Play is paused, so those who have sent nothing else lose nothing by trying again later. */
static void close_idle(struct socket_auth *auth)
{
    const struct token_check *check = NULL;
    STAILQ_FOREACH (check, &auth->waiting, queue) {
        if (check->kept_count == 0) {
            session_close_with_error(check->session, PROBLEM_UNAVAILABLE);
        }
    }
}

/* Strangers can lengthen the queue, but not the wait for one answer. */
static void note_slow_answer(struct socket_auth *auth)
{
    int64_t now_ms = api_now_ms();
    struct token_check *check = NULL;
    if (now_ms - auth->asked_ms >= AUTH_RETRY_MS) {
        STAILQ_FOREACH (check, &auth->waiting, queue) {
            check->unanswered_ms =
                max_ms(check->unanswered_ms, now_ms - max_ms(auth->asked_ms, check->came_ms));
        }
    }
    auth->asked_ms = 0;
}

static void look_up(struct socket_auth *auth);

static void on_retry(uv_timer_t *timer)
{
    look_up(timer->data);
}

static void on_looked_up(void *context, const struct pg_reply *reply)
{
    struct socket_auth *auth = context;
    int count = auth->in_flight;
    auth->in_flight = 0;
    if (auth->closed) {
        return;
    }
    if (reply->status != PG_OK) {
        if (runtime_database_is_away(auth->runtime)) {
            close_idle(auth);
        }
        uv_timer_start(&auth->retry, on_retry, AUTH_RETRY_MS, 0);
        return;
    }
    note_slow_answer(auth);
    for (int row = 0; row < count; row++) {
        take_row(auth, STAILQ_FIRST(&auth->waiting), reply->rows, row);
        finish_first(auth);
    }
    socket_auth_report_backlog(auth);
    look_up(auth);
}

static void look_up(struct socket_auth *auth)
{
    if (auth->count == 0 || auth->in_flight > 0 || uv_is_active((uv_handle_t *)&auth->retry)) {
        return;
    }
    auth->asked_ms = auth->asked_ms != 0 ? auth->asked_ms : api_now_ms();
    struct buffer digests = {0};
    for (const struct token_check *check = STAILQ_FIRST(&auth->waiting);
         check != NULL && auth->in_flight < AUTH_BATCH_MAX; check = STAILQ_NEXT(check, queue)) {
        buffer_printf(&digests, "%s%s", auth->in_flight++ > 0 ? " " : "", check->digest);
    }
    buffer_append(&digests, "", 1);
    tokens_look_up_all(
        (struct pg_call){.pool = auth->tokens, .done = on_looked_up, .context = auth},
        digests.data);
    buffer_release(&digests);
}

void socket_auth_init(struct socket_auth *auth, uv_loop_t *loop)
{
    STAILQ_INIT(&auth->waiting);
    uv_timer_init(loop, &auth->retry);
    auth->retry.data = auth;
}

void socket_auth_close(struct socket_auth *auth)
{
    auth->closed = true;
    uv_close((uv_handle_t *)&auth->retry, NULL);
    while (auth->count > 0) {
        finish_first(auth);
    }
}

void socket_auth_begin(struct socket_auth *auth, struct session *session, const char *token,
                       bool within_rate)
{
    if (runtime_database_is_away(auth->runtime) || auth->count == AUTH_WAITING_MAX) {
        session_close_with_error(session, auth->count < AUTH_WAITING_MAX ? PROBLEM_UNAVAILABLE
                                                                         : PROBLEM_BUSY);
        return;
    }
    struct token_check *check = memory_zeroed(1, sizeof *check);
    *check = (struct token_check){
        .session = session,
        .came_ms = runtime_receipt_time(auth->runtime).after_ms,
        .within_rate = within_rate,
        .sign_outs = auth->sign_outs,
    };
    digest_of(token, strlen(token), check->digest);
    auth->backlog_ms = max_ms(auth->count > 0 ? auth->backlog_ms : 0,
                              check->came_ms - socket_auth_receipt_time(auth, session).after_ms);
    session->token_check = check;
    STAILQ_INSERT_TAIL(&auth->waiting, check, queue);
    auth->count++;
    socket_auth_report_backlog(auth);
    look_up(auth);
}

void socket_auth_keep_message(const struct socket_auth *auth, struct session *session,
                              const struct websocket_message *message)
{
    struct token_check *check = session->token_check;
    struct kept_message *kept = &check->kept[check->kept_count++];
    *kept = (struct kept_message){*message, socket_auth_receipt_time(auth, session)};
    kept->message.data = memory_copy(message->data, message->bytes + 1);
    check->kept_bytes += message->bytes;
    if (check->kept_count == AUTH_KEPT_MESSAGES_MAX || check->kept_bytes >= AUTH_KEPT_BYTES_MAX) {
        check->paused = true;
        websocket_pause(auth->sessions->server, session->id);
    }
}

void socket_auth_keep_close(struct session *session, uint16_t code)
{
    session->token_check->close_code = code;
}
