#include "api/routes/handlers.h"
#include "api/state.h"
#include "ledger/money/amount.h"

/* The files of api/openapi/, joined and built in. */
extern const char *const openapi_texts[];

void get_health(struct rest_request *request)
{
    request_reply_text(request, "{\"status\":\"ok\"}");
}

void get_readiness(struct rest_request *request)
{
    if (runtime_is_ready(API(request)->runtime)) {
        request_reply_text(request, "{\"status\":\"ready\"}");
        return;
    }
    struct problem problem;
    problem_set(&problem, PROBLEM_UNAVAILABLE,
                "This node is starting, stopping, or cannot reach its database.");
    request_fail(request, problem);
}

void get_openapi(struct rest_request *request)
{
    request_reply_text(request, openapi_texts[0]);
}

static json_t *view_issuers(const struct api_options *options)
{
    json_t *issuers = json_array();
    for (size_t i = 0; i < options->issuer_count; i++) {
        json_t *client_ids = json_array();
        for (const char *const *id = options->issuers[i].client_ids; *id != NULL; id++) {
            json_array_append_new(client_ids, json_string(*id));
        }
        json_array_append_new(issuers, json_pack("{s:s, s:o}", "issuer", options->issuers[i].url,
                                                 "client_ids", client_ids));
    }
    return issuers;
}

static json_t *view_formats(const struct api_options *options)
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
                                        options->staked_formats >> format & 1U));
    }
    return formats;
}

void get_info(struct rest_request *request)
{
    const struct api_options *options = &API(request)->options;
    const struct policy *policy = &options->policy;
    request_reply(request, 200,
                  json_pack("{s:b, s:s, s:i, s:I, s:I, s:i, s:{s:s, s:s?}, s:o, s:o, s:i, s:i}",
                            "sandbox", options->sandbox, "currency", options->currency, "decimals",
                            currency_decimals(options->currency), "stake_min",
                            (json_int_t)policy->stake_min, "stake_max",
                            (json_int_t)policy->stake_max, "fee_bps", options->fee_bps, "terms",
                            "version", policy->terms_version, "url", options->terms_url, "issuers",
                            view_issuers(options), "formats", view_formats(options), "turn_ms",
                            options->timing.turn_ms, "reconnect_ms", options->timing.reconnect_ms));
}
