/* The public face of a node: REST routes and the WebSocket on one listener, health and metrics
 * on another. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "api/auth/issuers.h"
#include "api/auth/webhook.h"
#include "api/net/buffer.h"
#include "api/net/server.h"
#include "api/payments/payments.h"
#include "api/payments/payout_sender.h"
#include "api/rest/client_address.h"
#include "api/rest/http_stats.h"
#include "api/rest/router.h"
#include "ledger/pg/pool.h"
#include "ledger/seal/key.h"
#include "lobby/match/terms.h"
#include "lobby/runtime/runtime.h"
#include "lobby/seating/eligibility.h"

/* Its strings and pools are borrowed until api_free. */
struct api_options {
    const char *listen;
    const char *ops_listen;
    const char *public_url; /* NULL to derive it from the address as bound */
    const char *tls_cert;   /* both NULL for plain HTTP */
    const char *tls_key;
    struct proxy_settings proxies;

    struct net_limits net_limits;
    int64_t commit_window_ms;
    int64_t auth_ms;      /* for a socket to authenticate */
    int64_t address_rate; /* these three a second, or 0 for no limit */
    int64_t account_rate;
    int64_t message_rate;

    struct pg_pool *reads;
    struct pg_pool *writes;
    struct pg_pool *tokens;   /* of sockets, so that REST load keeps no player from returning */
    const char *database_url; /* for reports, each of which has a connection of its own */
    void (*on_report_error)(void *context, const char *message);

    const struct keyring *keys; /* for receipts and heads; may be empty */

    const struct issuer_config *issuers;
    size_t issuer_count;
    void (*on_issuer_error)(void *context, const char *issuer, const char *message);
    void *context;
    struct webhook_secret identity_secret; /* each zeroed if there is none */
    struct webhook_secret payments_secret;
    struct webhook_secret payouts_secret;
    const char *payouts_url; /* NULL leaves payouts in the outbox */
    struct payout_timing payout_timing;
    void (*on_payout_error)(void *context, int64_t withdrawal_id, const char *message);
    /* A signed payment event was refused. `subject` is its payout or reference, or empty. */
    void (*on_event_refused)(void *context, const char *type, const char *subject,
                             const char *code);
    struct withdrawal_review review;

    void (*on_reply)(void *context, const struct sent_reply *reply); /* on the public listener */
    void (*write_metrics)(void *context, struct buffer *text);

    bool sandbox;
    const char *terms_url; /* each of these four may be NULL */
    const char *support_url;
    const char *deposit_url;
    const char *verify_url;
    const char *currency;
    int64_t token_ttl_ms;
    struct policy policy;
    unsigned staked_formats; /* a bit per enum format */
    int32_t fee_bps;
    struct timing timing;
};

enum {
    API_FEATURES_MAX = 32
};

/* Every table of routes, for listing them without a node. Returns how many there are. */
size_t api_list_features(struct feature features[API_FEATURES_MAX]);

struct api;

/* Binds both listeners. On failure, returns NULL with the reason in `error`. */
struct api *api_new(uv_loop_t *loop, const struct api_options *options,
                    char error[NET_ERROR_BYTES]);

/* The runtime needs the transport and the socket URL; give it back before the loop runs. */
struct transport *api_transport(struct api *api);
const char *api_socket_url(const struct api *api);
void api_set_runtime(struct api *api, struct runtime *runtime);

const char *api_address(const struct api *api);
const char *api_ops_address(const struct api *api);

/* Of the public listener. */
const struct net_server *api_server(const struct api *api);
const struct http_stats *api_http_stats(const struct api *api);

/* Takes each notification from PostgreSQL, and NULL when some may have been missed. */
void api_notified(struct api *api, const char *payload);

/* Before each runtime_step, so that no deadline is enforced against input that waits for its turn.
 */
void api_before_step(struct api *api);

/* Reads the certificate again. On failure the old one stays. */
bool api_reload_tls(struct api *api, char error[NET_ERROR_BYTES]);

/* Closes both listeners, so that a load balancer turns elsewhere and a replacement can bind.
 * Connections carry on, but for downloads. */
void api_stop_accepting(struct api *api);

/* Closes every connection. Free the API once the loop has run dry. */
void api_close(struct api *api);
void api_free(struct api *api);
