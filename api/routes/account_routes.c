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

static void on_caller_confirmed(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    const struct caller *caller = &request->caller;
    json_t *me = view_player(&caller->player);
    json_object_set_new(me, "rating", json_integer(caller->rating));
    json_object_set_new(me, "rank", json_string(rank_name(caller->rating)));
    json_object_set_new(me, "match_id", id_json(ID_MATCH, caller->match_id));
    request_reply(request, 200, me);
}

void get_me(struct rest_request *request)
{
    tokens_confirm_caller(request_read(request, on_caller_confirmed));
}

void get_account(struct rest_request *request)
{
    responsible_gaming_account(request_show(request), request->caller.player.id);
}

void get_activity(struct rest_request *request)
{
    responsible_gaming_activity(request_show(request), request->caller.player.id);
}

void post_terms(struct rest_request *request)
{
    const char *current = API(request)->options.policy.terms_version;
    const char *version = NULL;
    struct problem problem;
    if (!input_text(request->body, "version", REQUIRED, &version, &problem)) {
        request_fail(request, problem);
    } else if (strcmp(version, current) != 0) {
        problem_set(&problem, PROBLEM_OLD_TERMS, "The current terms are version %s.", current);
        request_fail(request, problem);
    } else {
        responsible_gaming_accept_terms(request_act(request), request->caller.player.id, version);
    }
}

void get_budgets(struct rest_request *request)
{
    responsible_gaming_budgets(request_show(request), request->caller.player.id);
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

void post_budgets(struct rest_request *request)
{
    struct problem problem;
    if (!check_budgets(request->body, &problem)) {
        request_fail(request, problem);
        return;
    }
    char *budgets = reply_text(json_incref(request->body));
    responsible_gaming_set_budgets(request_act(request), request->caller.player.id, budgets);
    free(budgets);
}

void post_cool_off(struct rest_request *request)
{
    struct problem problem;
    int64_t days = 0;
    if (input_within(request->body, "days", COOLING_DAYS_MIN, COOLING_DAYS_MAX, &days, &problem)) {
        responsible_gaming_cool_off(request_act(request), request->caller.player.id, days);
    } else {
        request_fail(request, problem);
    }
}

void post_self_exclusion(struct rest_request *request)
{
    struct problem problem;
    int64_t months = 0;
    if (input_within(request->body, "months", EXCLUSION_MONTHS_MIN, EXCLUSION_MONTHS_MAX, &months,
                     &problem)) {
        responsible_gaming_exclude(request_act(request), request->caller.player.id, months);
    } else {
        request_fail(request, problem);
    }
}

void post_close(struct rest_request *request)
{
    responsible_gaming_close(request_act(request), request->caller.player.id);
}

static void on_blocks(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, json_pack("{s:o, s:s}", "id",
                                               id_json(ID_PLAYER, pg_int(rows, row, 0)), "username",
                                               pg_text(rows, row, 1)));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

void get_blocks(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_PLAYER, &page)) {
        responsible_gaming_blocks(request_read(request, on_blocks), request->caller.player.id,
                                  page.before, page.size + 1);
    }
}

void post_block(struct rest_request *request)
{
    responsible_gaming_block(request_act(request), request->caller.player.id, request->path_id,
                             true);
}

void post_unblock(struct rest_request *request)
{
    responsible_gaming_block(request_act(request), request->caller.player.id, request->path_id,
                             false);
}
