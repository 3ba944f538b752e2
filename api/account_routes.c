#include "api/handlers.h"
#include "api/ids.h"
#include "api/input.h"
#include "api/state.h"
#include "api/views.h"
#include "lobby/rank.h"

static void on_signed_in(struct exchange *exchange, const PGresult *rows)
{
    struct player player = tokens_read_player(rows);
    exchange_reply(exchange, 200,
                   json_pack("{s:s, s:I, s:o}", "token", exchange->token, "expires_in_ms",
                             (json_int_t)exchange->api->options.token_ttl_ms, "player",
                             view_player(&player)));
}

void post_sandbox_sign_in(struct exchange *exchange)
{
    struct problem problem;
    const char *username = NULL;
    if (!input_text(exchange->body, "username", REQUIRED, &username, &problem)) {
        exchange_fail(exchange, problem);
    } else if (!username_valid(username)) {
        exchange_fail(exchange, problem_of(PROBLEM_BAD_USERNAME));
    } else {
        token_new(exchange->token);
        tokens_sign_in_sandbox(exchange_write(exchange, on_signed_in), username, exchange->token,
                               exchange->api->options.token_ttl_ms);
    }
}

static void on_caller_confirmed(struct exchange *exchange, const PGresult *rows)
{
    (void)rows;
    const struct caller *caller = &exchange->caller;
    json_t *me = view_player(&caller->player);
    json_object_set_new(me, "rating", json_integer(caller->rating));
    json_object_set_new(me, "rank", json_string(rank_name(caller->rating)));
    json_object_set_new(me, "match_id", id_json(ID_MATCH, caller->match_id));
    exchange_reply(exchange, 200, me);
}

void get_me(struct exchange *exchange)
{
    tokens_confirm_caller(exchange_read(exchange, on_caller_confirmed));
}
