/* The settings of every command. Each is a flag, a variable and a line in a config file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "ops/log/log.h"

enum {
    SETTINGS_ERROR_SIZE = 640,
    SETTINGS_URL_SIZE = 512,
};

/* After settings_load every value has been checked. A copy borrows the original's strings. */
struct settings {
    const char *config;       /* NULL if not given */
    const char *database_url; /* NULL if not given; a secret */
    const char *listen;       /* see tcp_parse_address */
    const char *ops_listen;
    const char *public_url; /* NULL: derive it from listen. Never ends with a slash */
    const char *tls_cert;   /* NULL if not given, and then so is the key */
    const char *tls_key;
    const char *signing_key; /* these two are paths, or NULL */
    const char *public_key;
    const char *trusted_proxies;
    const char *location_header; /* NULL if not given */
    const char *origins;
    bool sandbox;
    const char *dir; /* NULL if not given and the user has no home */
    /* Whether the sandbox in `dir` may stand in for a database or key that is not given. Beside a
     * config file, only if that file or a flag names it. */
    bool may_use_dir;
    const char *currency;

    int64_t turn_ms;
    int64_t reconnect_ms;
    int64_t invite_ms;
    int64_t ready_ms;
    int64_t rtt_max_ms;
    int64_t silence_ms;
    int64_t return_ms;
    int64_t outage_void_ms;
    int64_t database_silence_ms;
    int64_t stall_ms;
    int64_t crowd_min;
    int64_t lease_ms;
    int64_t commit_window_ms;
    int64_t computer_threads;
    int64_t computer_ms;

    int64_t stake_min;
    int64_t stake_max;
    int64_t fee_bps;
    const char *staked_formats; /* format names between commas, without spaces; may be empty */

    const char *regions;
    int64_t min_age;
    const char *terms_version;
    const char *terms_url; /* these three are NULL if not given */
    const char *support_url;
    const char *verify_url;
    int64_t pair_cap;
    const char *identity_secret; /* NULL if not given; a secret */
    int64_t retention_days;
    int64_t note_days;

    const char *payments_secret; /* NULL if not given; a secret */
    const char *payouts_secret;  /* payments_secret if not given */
    const char *deposit_url;     /* NULL if not given */
    const char *payouts_url;     /* NULL if not given */
    int64_t payouts_timeout_ms;
    int64_t payouts_retry_ms;
    int64_t large_withdrawal;
    int64_t recent_days;

    const char *google_client_ids;
    const char *oidc_issuers;
    const char *staff_token; /* NULL if not given; a secret */
    int64_t staff_token_ttl_ms;
    int64_t token_ttl_ms;

    bool rate_limits;
    int64_t address_rate;
    int64_t account_rate;
    int64_t message_rate;
    int64_t max_connections;
    int64_t request_ms;
    enum log_level log_level;

    SLIST_HEAD(, settings_string) strings; /* what settings_free releases */
};

/* Names the setting, where its value came from and what is allowed. Never holds a secret. */
struct settings_error {
    char text[SETTINGS_ERROR_SIZE];
};

/*
 * Reads `flags`, then `environment` (NAME=VALUE), then the --config file, in falling precedence.
 * Both arrays end with NULL. On success, release with settings_free.
 */
bool settings_load(struct settings *settings, const char *const *flags,
                   const char *const *environment, struct settings_error *error);

void settings_free(struct settings *settings);

/* The http or https address of the server that the settings name. */
void settings_base_url(const struct settings *settings, char url[SETTINGS_URL_SIZE]);
