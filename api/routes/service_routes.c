/* The probes, the OpenAPI file, the WebSocket's address, and what a client needs to know before
 * it signs in. */
#include "api/auth/issuers.h"
#include "api/json/views.h"
#include "api/routes/routes.h"
#include "ledger/money/amount.h"

/* The files of api/openapi/, joined and built in. */
extern const char *const openapi_texts[];

static void get_health(struct rest_request *request)
{
    request_reply_text(request, "{\"status\":\"ok\"}");
}

static void get_readiness(struct rest_request *request)
{
    const struct service_deps *deps = request->deps;
    if (runtime_is_ready(deps->runtime)) {
        request_reply_text(request, "{\"status\":\"ready\"}");
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_UNAVAILABLE,
                "This node is starting, stopping, or cannot reach its database.");
    request_fail(request, problem);
}

static void get_openapi(struct rest_request *request)
{
    request_reply_text(request, openapi_texts[0]);
}

static json_t *view_issuers(const struct service_deps *deps)
{
    json_t *issuers = json_array();
    for (size_t i = 0; i < deps->issuer_count; i++) {
        json_t *client_ids = json_array();
        for (const char *const *id = deps->issuers[i].client_ids; *id != NULL; id++) {
            json_array_append_new(client_ids, json_string(*id));
        }
        json_array_append_new(issuers, json_pack("{s:s, s:o}", "issuer", deps->issuers[i].url,
                                                 "client_ids", client_ids));
    }
    return issuers;
}

static json_t *view_formats(const struct join_rules *rules)
{
    json_t *formats = json_array();
    for (enum format format = 0; (int)format < FORMAT_COUNT; format++) {
        json_t *modes = json_array();
        for (enum mode mode = 0; (int)mode < MODE_COUNT; mode++) {
            if (variant_exists(mode, format)) {
                json_array_append_new(modes, json_string(mode_name(mode)));
            }
        }
        json_array_append_new(formats,
                              json_pack("{s:s, s:i, s:o, s:b}", "format", format_name(format),
                                        "seats", format_seats(format), "modes", modes, "staked",
                                        rules->staked_formats >> format & 1U));
    }
    return formats;
}

/* Whose page a player is sent to, or NULL if there is none. */
static const char *page_kind(const struct service_deps *deps, struct provider_page page)
{
    return page.url != NULL ? "provider" : deps->sandbox ? "sandbox" : NULL;
}

static void get_info(struct rest_request *request)
{
    const struct service_deps *deps = request->deps;
    const struct join_rules *rules = deps->rules;
    const struct policy *policy = rules->policy;
    request_reply(
        request, 200,
        json_pack(
            "{s:b, s:s, s:i, s:I, s:I, s:i, s:{s:s, s:s?}, s:o, s:o, s:i, s:i, s:s?, s:s?, s:s?}",
            "sandbox", deps->sandbox, "currency", deps->currency, "decimals",
            currency_decimals(deps->currency), "stake_min", (json_int_t)policy->stake_min,
            "stake_max", (json_int_t)policy->stake_max, "fee_bps", rules->fee_bps, "terms",
            "version", policy->terms_version, "url", deps->terms_url, "issuers", view_issuers(deps),
            "formats", view_formats(rules), "turn_ms", rules->timing.turn_ms, "reconnect_ms",
            rules->timing.reconnect_ms, "cashier", page_kind(deps, deps->links->cashier),
            "identity_check", page_kind(deps, deps->links->identity_check), "support_url",
            deps->support_url));
}

const struct route SERVICE_ROUTES[] = {
    {"GET", "/healthz", ACCESS_PROBE, get_health},
    {"GET", "/readyz", ACCESS_PROBE, get_readiness},
    {"GET", "/v1/openapi.json", ACCESS_PUBLIC, get_openapi},
    {"GET", "/v1/info", ACCESS_PUBLIC, get_info},
    {"GET", SOCKET_PATH, ACCESS_PUBLIC, NULL},
    {0},
};
