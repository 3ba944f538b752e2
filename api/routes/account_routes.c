#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/accounts/responsible_gaming.h"
#include "lobby/ratings/rank.h"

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

void get_account(struct exchange *exchange)
{
    responsible_gaming_account(exchange_show(exchange), exchange->caller.player.id);
}

void get_activity(struct exchange *exchange)
{
    responsible_gaming_activity(exchange_show(exchange), exchange->caller.player.id);
}

void post_terms(struct exchange *exchange)
{
    const char *current = exchange->api->options.policy.terms_version;
    const char *version = NULL;
    struct problem problem;
    if (!input_text(exchange->body, "version", REQUIRED, &version, &problem)) {
        exchange_fail(exchange, problem);
    } else if (strcmp(version, current) != 0) {
        problem_set(&problem, PROBLEM_OLD_TERMS, "The current terms are version %s.", current);
        exchange_fail(exchange, problem);
    } else {
        responsible_gaming_accept_terms(exchange_act(exchange), exchange->caller.player.id,
                                        version);
    }
}

void get_budgets(struct exchange *exchange)
{
    responsible_gaming_budgets(exchange_show(exchange), exchange->caller.player.id);
}

/* Here an unknown field is refused: a misspelt budget would leave a player feeling safe. */
static bool check_budgets(json_t *body, struct problem *problem)
{
    const char *name = NULL;
    const json_t *limit = NULL;
    int64_t amount = 0;
    problem_set(problem, PROBLEM_BAD_FIELD,
                "Send one or more of stake, loss_day, loss_week, loss_month, deposit_day, "
                "deposit_week and deposit_month, each an amount or null.");
    json_object_foreach (body, name, limit) {
        if (budget_kind_named(name) < 0 ||
            (!json_is_null(limit) && !input_amount(body, name, &amount, problem))) {
            return false;
        }
    }
    return json_object_size(body) > 0;
}

void post_budgets(struct exchange *exchange)
{
    struct problem problem;
    if (!check_budgets(exchange->body, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    char *budgets = reply_text(json_incref(exchange->body));
    responsible_gaming_set_budgets(exchange_act(exchange), exchange->caller.player.id, budgets);
    free(budgets);
}

void post_cool_off(struct exchange *exchange)
{
    struct problem problem;
    int64_t days = 0;
    if (input_within(exchange->body, "days", COOLING_DAYS_MIN, COOLING_DAYS_MAX, &days, &problem)) {
        responsible_gaming_cool_off(exchange_act(exchange), exchange->caller.player.id, days);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_self_exclusion(struct exchange *exchange)
{
    struct problem problem;
    int64_t months = 0;
    if (input_within(exchange->body, "months", EXCLUSION_MONTHS_MIN, EXCLUSION_MONTHS_MAX, &months,
                     &problem)) {
        responsible_gaming_exclude(exchange_act(exchange), exchange->caller.player.id, months);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_close(struct exchange *exchange)
{
    responsible_gaming_close(exchange_act(exchange), exchange->caller.player.id);
}

static void on_blocks(struct exchange *exchange, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, json_pack("{s:o, s:s}", "id",
                                               id_json(ID_PLAYER, pg_int(rows, row, 0)), "username",
                                               pg_text(rows, row, 1)));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

void get_blocks(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_PLAYER, &page)) {
        responsible_gaming_blocks(exchange_read(exchange, on_blocks), exchange->caller.player.id,
                                  page.before, page.size + 1);
    }
}

void post_block(struct exchange *exchange)
{
    responsible_gaming_block(exchange_act(exchange), exchange->caller.player.id, exchange->path_id,
                             true);
}

void post_unblock(struct exchange *exchange)
{
    responsible_gaming_block(exchange_act(exchange), exchange->caller.player.id, exchange->path_id,
                             false);
}
