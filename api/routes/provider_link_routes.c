/* Sending a player to the operator's cashier or identity check, or to a sandbox's own. The result
 * comes back as the provider's event. */
#include <stdlib.h>
#include <string.h>

#include "api/auth/signed_link.h"
#include "api/client/url.h"
#include "api/json/input.h"
#include "api/routes/join.h"
#include "api/routes/routes.h"
#include "engine/base/memory.h"
#include "lobby/store/seating.h"

enum {
    RETURN_URL_BYTES_MAX = 1000
};

enum snapshot_column {
    COLUMN_HEADROOM = 1,
    COLUMN_DEPOSITED, /* one for each deposit budget */
    COLUMN_NEW_ID = COLUMN_DEPOSITED + BUDGET_COUNT - BUDGET_DEPOSIT_DAY,
};

static bool is_on_site_of(const char *url, const char *page)
{
    const char *host = strstr(page, "://");
    size_t length = host != NULL ? (size_t)(host + 3 - page) + strcspn(host + 3, "/") : 0;
    return length > 0 && strncmp(url, page, length) == 0 && url[length] == '/';
}

/* The provider trusts this address because we sign it, so it may not lead just anywhere. */
static bool check_return_url(const struct rest_request *request, struct problem *problem)
{
    const struct provider_link_deps *deps = request->deps;
    const char *url = NULL;
    return input_text(request->body, "return_url", OPTIONAL, &url, problem) &&
           (url == NULL ||
            (strlen(url) <= RETURN_URL_BYTES_MAX && url_kind(url) != URL_INVALID &&
             (is_on_site_of(url, request->target.peer.origin) ||
              is_on_site_of(url, deps->page_url))) ||
            problem_set(problem, PROBLEM_BAD_FIELD,
                        "return_url must be a URL of up to %d bytes, on this site or on that of "
                        "the page which asks.",
                        RETURN_URL_BYTES_MAX));
}

/* Takes `claims`, whose aud says what for. `view` is the sandbox's page, in place of a provider's.
 */
static json_t *link_json(const struct rest_request *request, const struct provider_page *provider,
                         const char *view, json_t *claims)
{
    const struct provider_link_deps *deps = request->deps;
    const char *asked = json_string_value(input_field(request->body, "return_url"));
    char *return_url = asked != NULL
                           ? memory_copy_text(asked)
                           : memory_printf("%s#/wallet?from=%s", deps->page_url,
                                           json_string_value(json_object_get(claims, "aud")));
    char *link = NULL;
    if (provider->url != NULL) {
        json_object_set_new(claims, "sub", id_json(ID_PLAYER, request->caller.player.id));
        json_object_set_new(claims, "sandbox", json_boolean(deps->sandbox));
        json_object_set_new(claims, "return_url", json_string(return_url));
        link = signed_link(provider->url, &provider->secret->keys[0], claims);
    } else {
        char *escaped = url_escape(return_url);
        link = memory_printf("%s#/%s?return_url=%s", deps->page_url, view, escaped);
        free(escaped);
        json_decref(claims);
    }
    json_t *json = json_string(link);
    free(link);
    free(return_url);
    return json;
}

static void start_deposit(struct rest_request *request, int64_t id, int64_t amount)
{
    const struct provider_link_deps *deps = request->deps;
    char *view = memory_printf("cashier/%s", ID_TEXT(ID_DEPOSIT, id));
    json_t *claims =
        json_pack("{s:s, s:o, s:I, s:s}", "aud", "deposit", "deposit_id", id_json(ID_DEPOSIT, id),
                  "amount", (json_int_t)amount, "currency", deps->currency);
    const char *idempotency =
        request_stage(request, 201,
                      json_pack("{s:o, s:o}", "id", id_json(ID_DEPOSIT, id), "url",
                                link_json(request, &deps->cashier, view, claims)));
    free(view);
    PG_SEND(request_commit(request), "select start_deposit($1, $2, $3, $4)", idempotency,
            PG_INT(id), PG_INT(request->caller.player.id), PG_INT(amount));
}

static void on_snapshot(struct rest_request *request, const PGresult *rows)
{
    const struct provider_link_deps *deps = request->deps;
    struct player_status status = seating_read_player_status(rows);
    status.headroom = pg_int(rows, 0, COLUMN_HEADROOM);
    for (int kind = BUDGET_DEPOSIT_DAY; kind < BUDGET_COUNT; kind++) {
        status.budgets[kind].used = pg_int(rows, 0, COLUMN_DEPOSITED + kind - BUDGET_DEPOSIT_DAY);
    }
    int64_t amount = json_integer_value(input_field(request->body, "amount"));
    struct eligibility_query query = join_query(request, deps->policy, &status, amount);
    query.is_deposit = true;
    unsigned reasons = eligibility_check(&query);
    if (reasons != 0) {
        join_refuse(request, &query, reasons);
    } else if (deps->cashier.url == NULL && !deps->sandbox) {
        request_fail(request, problem_of(PROBLEM_NOT_OFFERED));
    } else {
        start_deposit(request, pg_int(rows, 0, COLUMN_NEW_ID), amount);
    }
}

static void post_deposit(struct rest_request *request)
{
    struct problem problem;
    int64_t amount = 0;
    if (input_payment(request->body, "amount", &amount, &problem) &&
        check_return_url(request, &problem)) {
        PG_SEND(request_read(request, on_snapshot), "select * from deposit_snapshot($1)",
                PG_INT(request->caller.player.id));
    } else {
        request_fail(request, problem);
    }
}

/* Open to those who are verified too: they may have moved. */
static void post_verification(struct rest_request *request)
{
    const struct provider_link_deps *deps = request->deps;
    struct problem problem;
    if (!check_return_url(request, &problem)) {
        request_fail(request, problem);
    } else if (deps->identity_check.url == NULL && !deps->sandbox) {
        request_fail(request, problem_of(PROBLEM_NOT_OFFERED));
    } else {
        json_t *claims = json_pack("{s:s}", "aud", "verification");
        request_reply(request, 200,
                      json_pack("{s:o}", "url",
                                link_json(request, &deps->identity_check, "identity", claims)));
    }
}

const struct route PROVIDER_LINK_ROUTES[] = {
    {"POST", "/v1/deposits", ACCESS_PLAYER, post_deposit},
    {"POST", "/v1/me/verification", ACCESS_PLAYER, post_verification},
    {0},
};
