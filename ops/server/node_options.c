#include "ops/server/node_options.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/money/amount.h"

static unsigned staked_formats_of(const struct settings *settings)
{
    unsigned formats = 0;
    char *names = memory_copy_text(settings->staked_formats);
    for (char *rest = names; rest != NULL;) {
        enum format format = FORMAT_DUEL;
        if (format_parse(strsep(&rest, ","), &format)) {
            formats |= 1U << format;
        }
    }
    free(names);
    return formats;
}

static struct policy policy_of(const struct settings *settings)
{
    struct policy policy = {
        .stake_min = settings->stake_min,
        .stake_max = settings->stake_max,
        .decimals = currency_decimals(settings->currency),
        .min_age = (int)settings->min_age,
        .pair_cap = settings->sandbox ? 0 : (int)settings->pair_cap,
    };
    bool parsed = regions_parse(settings->regions, &policy.regions);
    assert(parsed);
    policy.anywhere = settings->sandbox && policy.regions.count == 0;
    (void)snprintf(policy.terms_version, sizeof policy.terms_version, "%s",
                   settings->terms_version);
    return policy;
}

static struct timing timing_of(const struct settings *settings)
{
    return (struct timing){
        .turn_ms = (int32_t)settings->turn_ms,
        .reconnect_ms = (int32_t)settings->reconnect_ms,
        .ready_ms = (int32_t)settings->ready_ms,
        .rtt_max_ms = (int32_t)settings->rtt_max_ms,
        .silence_ms = (int32_t)settings->silence_ms,
        .return_ms = (int32_t)settings->return_ms,
        .outage_void_ms = (int32_t)settings->outage_void_ms,
    };
}

struct api_options node_api_options(const struct settings *settings)
{
    struct api_options options = {
        .listen = settings->listen,
        .ops_listen = settings->ops_listen,
        .public_url = settings->public_url,
        .tls_cert = settings->tls_cert,
        .tls_key = settings->tls_key,
        .proxies = {.location_header = settings->location_header, .origins = settings->origins},
        .net_limits.connections = (size_t)settings->max_connections,
        .net_limits.request_ms = (uint32_t)settings->request_ms,
        .auth_ms = settings->request_ms,
        .address_rate = settings->rate_limits ? settings->address_rate : 0,
        .account_rate = settings->rate_limits ? settings->account_rate : 0,
        .message_rate = settings->rate_limits ? settings->message_rate : 0,
        .payouts_url = settings->payouts_url,
        .order_timing = {settings->payouts_timeout_ms, settings->payouts_retry_ms},
        .review = {settings->large_withdrawal, settings->recent_days},
        .sandbox = settings->sandbox,
        .terms_url = settings->terms_url,
        .currency = settings->currency,
        .token_ttl_ms = settings->token_ttl_ms,
        .policy = policy_of(settings),
        .staked_formats = staked_formats_of(settings),
        .fee_bps = (int32_t)settings->fee_bps,
        .timing = timing_of(settings),
    };
    bool parsed = cidr_parse(settings->trusted_proxies, &options.proxies.trusted_proxies) &&
                  (settings->identity_secret == NULL ||
                   webhook_secret_parse(settings->identity_secret, &options.identity_secret)) &&
                  (settings->payments_secret == NULL ||
                   webhook_secret_parse(settings->payments_secret, &options.payments_secret));
    assert(parsed);
    return options;
}

struct runtime_options node_runtime_options(const struct settings *settings)
{
    return (struct runtime_options){
        .policy = policy_of(settings),
        .lease_ms = settings->lease_ms,
        .commit_window_ms = settings->commit_window_ms,
        .database_silence_ms = settings->database_silence_ms,
        .stall_ms = settings->stall_ms,
        .crowd_min = settings->crowd_min,
    };
}
