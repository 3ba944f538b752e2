#include "ops/config/settings_table.h"

#include <assert.h>
#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

#include "api/auth/webhook.h"
#include "api/client/url.h"
#include "api/rest/client_address.h"
#include "engine/base/text.h"
#include "lobby/accounts/tokens.h"
#include "lobby/seating/eligibility.h"
#include "lobby/seating/region.h"
#include "ops/config/issuer_list.h"
#include "ops/config/settings.h"

/* Checks for the settings whose text has a grammar of its own. Each asks the module that will read
 * the text later, so the two cannot disagree. */

#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"

static bool check_regions(const char *text)
{
    struct regions regions;
    return regions_parse(text, &regions);
}

static bool check_networks(const char *text)
{
    struct cidr networks;
    return cidr_parse(text, &networks);
}

static bool parses(const char *pairs, const char *google_ids)
{
    struct issuer_list list;
    bool ok = issuer_list_parse(&list, pairs, google_ids);
    issuer_list_free(&list);
    return ok;
}

static bool check_issuers(const char *text)
{
    return parses(text, "");
}

static bool check_client_ids(const char *text)
{
    return parses("", text);
}

static bool check_webhook_secret(const char *text)
{
    struct webhook_secret secret;
    return webhook_secret_parse(text, &secret);
}

static bool check_header_name(const char *text)
{
    return text[0] != '\0' && text[strspn(text, WORD)] == '\0';
}

static bool check_terms_version(const char *text)
{
    return check_header_name(text) && strlen(text) < TERMS_VERSION_SIZE;
}

static bool check_endpoint(const char *text)
{
    enum url_kind kind = url_kind(text);
    return kind == URL_HTTPS || kind == URL_LOOPBACK_HTTP;
}

static bool is_url_text(const char *text)
{
    return text[strspn(text, WORD "~:/?#[]@!$&()*+,;=%")] == '\0';
}

static bool check_link(const char *text)
{
    return (text_starts_with(text, "https://") || text_starts_with(text, "http://")) &&
           is_url_text(text);
}

static bool check_contact(const char *text)
{
    return check_link(text) || (text_starts_with(text, "mailto:") && is_url_text(text));
}

static bool check_provider_page(const char *text)
{
    return check_link(text) && check_endpoint(text) && strstr(text, "?token=") == NULL &&
           strstr(text, "&token=") == NULL;
}

#define PROVIDER_PAGE "an https URL, or http on this machine, without a parameter named token"

#define MINUTE_MS INT64_C(60000)
#define DAY_MS (MINUTE_MS * 60 * 24)
#define STAKE_LIMIT INT64_C(1000000000000)

#define FIELD(field, type) .offset = offsetof(struct settings, field), .kind = SETTING_##type
#define NUMBER(field, low, high) FIELD(field, NUMBER), .min = (low), .max = (high)
#define TEXT(field, checker) FIELD(field, TEXT), .check = (checker)
#define WEBHOOK_SECRET(field)          \
    TEXT(field, check_webhook_secret), \
        .secret = true, .list = true,  \
        .allowed =                     \
            "whsec_ and the base64 of 16 to 64 bytes, or a comma-separated list of up to 4 such"

const struct setting settings_table[] = {
    {"config", FIELD(config, PATH), .help = "A file of settings, one `name = value` a line"},
    {"database-url", FIELD(database_url, DATABASE), .secret = true,
     .help = "The PostgreSQL database; `dev` always uses its own"},
    {"dir", FIELD(dir, PATH),
     .help = "The folder of the `dev` database; if unset, `barricade` in XDG_DATA_HOME or "
             "~/.local/share"},
    {"listen", FIELD(listen, ADDRESS), .fallback = "127.0.0.1:8080",
     .help = "Where players connect; port 0 picks a free one"},
    {"ops-listen", FIELD(ops_listen, ADDRESS), .fallback = "127.0.0.1:9464",
     .help = "Where operators connect; port 0 picks a free one"},
    {"public-url", FIELD(public_url, URL), .alias = "url",
     .help = "How clients reach this node; if unset, it follows from `listen`"},
    {"tls-cert", FIELD(tls_cert, PATH),
     .help =
         "A PEM certificate and its chain, for HTTPS and WSS on `listen`; read again on SIGHUP"},
    {"tls-key", FIELD(tls_key, PATH), .help = "The certificate's PEM key, unencrypted"},
    {"signing-key", FIELD(signing_key, PATH),
     .help = "The PEM Ed25519 key that signs the chain and receipts; `dev` makes its own"},
    {"public-key", FIELD(public_key, PATH),
     .help = "A PEM file of further public keys to trust, such as earlier ones"},
    {"trusted-proxies", TEXT(trusted_proxies, check_networks), .fallback = "",
     .allowed = "a comma-separated list of IP addresses or networks, such as 10.0.0.0/8",
     .help = "The proxies whose X-Forwarded-For and `location-header` count"},
    {"location-header", TEXT(location_header, check_header_name), .allowed = "a header name",
     .help = "The header in which a trusted proxy reports a player's region"},
    {"origins", TEXT(origins, origins_valid), .fallback = "",
     .allowed = "* or a comma-separated list of origins, such as https://example.com",
     .help = "Other sites whose pages may call the API and open sockets"},
    {"sandbox", FIELD(sandbox, SWITCH), .fallback = "off",
     .help = "Play money, and sign-in by name alone; always on in `dev`"},
    {"currency", FIELD(currency, CURRENCY), .fallback = "USD",
     .help = "The currency of every amount"},

    {"turn-ms", NUMBER(turn_ms, 1, DAY_MS), .fallback = "90000", .help = "Time for one turn"},
    {"reconnect-ms", NUMBER(reconnect_ms, 1, DAY_MS), .fallback = "60000",
     .help = "Time that an absent player has to reconnect"},
    {"invite-ms", NUMBER(invite_ms, 1, DAY_MS), .fallback = "1800000",
     .help = "Time that a private lobby waits for its absent host"},
    {"ready-ms", NUMBER(ready_ms, 1, DAY_MS), .fallback = "20000",
     .help = "Time to pass the ready check"},
    {"rtt-max-ms", NUMBER(rtt_max_ms, 1, DAY_MS), .fallback = "1000",
     .help = "The slowest median round trip that passes the ready check"},
    {"silence-ms", NUMBER(silence_ms, 1, DAY_MS), .fallback = "15000",
     .help = "Silence after which a socket counts as gone"},
    {"return-ms", NUMBER(return_ms, 1, DAY_MS), .fallback = "120000",
     .help = "The least time that players have to come back after an incident"},
    {"outage-void-ms", NUMBER(outage_void_ms, 1, DAY_MS), .fallback = "600000",
     .help = "An outage longer than this voids the match"},
    {"database-silence-ms", NUMBER(database_silence_ms, 1, DAY_MS), .fallback = "2000",
     .help = "Silence from the database that counts as an incident"},
    {"stall-ms", NUMBER(stall_ms, 1, DAY_MS), .fallback = "1000",
     .help = "A stall of this node that counts as an incident"},
    {"crowd-min", NUMBER(crowd_min, 1, 1000000), .fallback = "20",
     .help = "The fewest players whose dropping together counts as an incident"},
    {"lease-ms", NUMBER(lease_ms, 1000, DAY_MS), .fallback = "5000",
     .help = "How long a silent node keeps its matches"},
    {"commit-window-ms", NUMBER(commit_window_ms, 0, DAY_MS), .fallback = "8",
     .help = "The longest that moves gather for one commit on a busy node; joins, starts and "
             "payouts get four times that"},
    {"computer-threads", NUMBER(computer_threads, 1, 64), .fallback = "1",
     .help = "Low-priority threads on which the computer thinks"},
    {"computer-ms", NUMBER(computer_ms, 1, MINUTE_MS), .fallback = "1000",
     .help = "The longest that the computer thinks about a move"},

    {"stake-min", NUMBER(stake_min, 1, STAKE_LIMIT), .fallback = "25",
     .help = "The smallest stake, in minor units"},
    {"stake-max", NUMBER(stake_max, 1, STAKE_LIMIT), .fallback = "50000",
     .help = "The largest stake, in minor units; not below `stake-min`"},
    {"fee-bps", NUMBER(fee_bps, 0, 10000), .fallback = "800",
     .help = "The fee, in hundredths of a percent of the pot"},
    {"staked-formats", FIELD(staked_formats, FORMATS), .fallback = "duel",
     .help = "The formats that may be played for a stake; empty for none"},

    {"regions", TEXT(regions, check_regions), .fallback = "",
     .allowed = "a comma-separated list of distinct ISO 3166 codes, each with an optional age, "
                "such as GB,US-NJ:21",
     .help = "Where staking is allowed; if empty, nowhere, or in a sandbox anywhere"},
    {"min-age", NUMBER(min_age, 1, REGION_AGE_MAX), .fallback = "18",
     .help = "The age for staking in a region that is listed without one"},
    {"terms-version", TEXT(terms_version, check_terms_version), .fallback = "1",
     .allowed = "1 to 32 letters, digits or any of - . _",
     .help = "The version of the terms that players must have accepted"},
    {"terms-url", TEXT(terms_url, check_link), .allowed = "an http or https URL",
     .help = "Where players can read the terms"},
    {"support-url", TEXT(support_url, check_contact), .allowed = "an http, https or mailto URL",
     .help = "Where players get help"},
    {"pair-cap", NUMBER(pair_cap, 0, 1000000), .fallback = "10",
     .help = "The most staked games between two players in 24 hours; 0, or a sandbox, has no cap"},
    {"identity-secret", WEBHOOK_SECRET(identity_secret),
     .help = "Signs the identity provider's webhooks; if unset, their route does not exist"},
    {"verify-url", TEXT(verify_url, check_provider_page), .allowed = PROVIDER_PAGE,
     .help = "The page where players prove who they are; a sandbox has its own"},
    {"retention-days", NUMBER(retention_days, 0, 36500), .fallback = "1825",
     .help = "How long a closed account's personal data is kept"},
    {"note-days", NUMBER(note_days, 1, 36500), .fallback = "180",
     .help = "How long the notes on connections and refused moves are kept"},

    {"payments-secret", WEBHOOK_SECRET(payments_secret),
     .help = "Signs the payment provider's webhooks; if unset, their route does not exist"},
    {"payouts-secret", WEBHOOK_SECRET(payouts_secret),
     .help = "Signs the orders sent to `payouts-url`; if unset, `payments-secret` does"},
    {"deposit-url", TEXT(deposit_url, check_provider_page), .allowed = PROVIDER_PAGE,
     .help = "The cashier, where players pay a deposit; a sandbox has its own"},
    {"payouts-url", TEXT(payouts_url, check_endpoint), .secret = true,
     .allowed = "an https URL, or http on this machine",
     .help = "Where withdrawals and refunds are sent; if unset, they wait"},
    {"payouts-timeout-ms", NUMBER(payouts_timeout_ms, 1, 5 * MINUTE_MS), .fallback = "30000",
     .help = "How long the provider has to answer an order"},
    {"payouts-retry-ms", NUMBER(payouts_retry_ms, 1, 60 * MINUTE_MS), .fallback = "15000",
     .help = "The first wait before an order is sent again; it doubles, up to an hour"},
    {"large-withdrawal", NUMBER(large_withdrawal, 1, STAKE_LIMIT), .fallback = "100000",
     .help = "Withdrawals that reach this in 24 hours wait for approval"},
    {"recent-days", NUMBER(recent_days, 0, 3650), .fallback = "7",
     .help = "A withdrawal that draws on deposits this recent waits for approval"},

    {"google-client-ids", TEXT(google_client_ids, check_client_ids), .fallback = "",
     .allowed = "a comma-separated list of up to 16 client ids",
     .help = "Allows signing in with Google, through these OAuth clients"},
    {"oidc-issuers", TEXT(oidc_issuers, check_issuers), .fallback = "",
     .allowed = "a comma-separated list of ISSUER=CLIENT_ID, each issuer an https URL",
     .help = "Other OpenID Connect issuers; repeat one for each of its clients"},
    {"staff-token", TEXT(staff_token, token_is_well_formed), .secret = true,
     .allowed = "a token from `staff add`",
     .help = "Who `ops` and `status` act as, at `public-url`"},
    {"staff-token-ttl-ms", NUMBER(staff_token_ttl_ms, 1, 3650 * DAY_MS), .fallback = "7776000000",
     .help = "How long a token from `staff add` lasts"},
    {"token-ttl-ms", NUMBER(token_ttl_ms, 1, 3650 * DAY_MS), .fallback = "2592000000",
     .help = "How long a sign-in lasts"},
    {"rate-limits", FIELD(rate_limits, SWITCH), .fallback = "on",
     .help = "Whether clients are rate-limited"},
    {"address-rate", NUMBER(address_rate, 1, 1000000), .fallback = "100",
     .help = "Requests a second from one address"},
    {"account-rate", NUMBER(account_rate, 1, 1000000), .fallback = "50",
     .help = "Requests a second from one account"},
    {"message-rate", NUMBER(message_rate, 1, 1000000), .fallback = "100",
     .help = "Socket messages a second from one account"},
    {"max-connections", NUMBER(max_connections, 8, 1000000), .fallback = "50000",
     .help = "The most open connections; lowered to fit the descriptor limit"},
    {"request-ms", NUMBER(request_ms, 1, DAY_MS), .fallback = "10000",
     .help = "Time to send a whole request, and for a socket to authenticate"},
    {"log-level", FIELD(log_level, LEVEL), .fallback = "info",
     .help = "The lowest level that is logged"},
    {0},
};

static_assert(sizeof settings_table / sizeof settings_table[0] <= SETTINGS_MAX, "raise it");

void settings_table_print(FILE *out)
{
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        fprintf(out, "  --%s", setting->name);
        if (setting->alias != NULL) {
            fprintf(out, ", --%s", setting->alias);
        }
        fprintf(out, ": %s", settings_value_allowed(setting).text);
        if (setting->fallback != NULL && setting->fallback[0] != '\0') {
            fprintf(out, " (default %s)", setting->fallback);
        }
        fprintf(out, "\n      %s\n", setting->help);
        if (setting->secret) {
            fprintf(out, "  --%s-file: a path\n      A file that holds it\n", setting->name);
        }
    }
}

#define FILE_SUFFIX "-file"

enum {
    NAME_BYTES_MAX = 40,
    TYPOS_MAX = 3,
};

static bool is_same(char in_name, char typed)
{
    return in_name == (typed == '_' ? '-' : tolower((unsigned char)typed));
}

static bool is_spelt(const char *name, const char *text, size_t length)
{
    bool same = name != NULL && strlen(name) == length;
    for (size_t i = 0; same && i < length; i++) {
        same = is_same(name[i], text[i]);
    }
    return same;
}

struct settings_name settings_name_find(const char *text, size_t length, bool with_aliases)
{
    size_t stem = length - MIN(length, strlen(FILE_SUFFIX));
    bool has_suffix = is_spelt(FILE_SUFFIX, text + stem, length - stem);
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        if (is_spelt(setting->name, text, length) ||
            (with_aliases && is_spelt(setting->alias, text, length))) {
            return (struct settings_name){.setting = setting};
        }
        if (setting->secret && has_suffix && is_spelt(setting->name, text, stem)) {
            return (struct settings_name){.setting = setting, .names_file = true};
        }
    }
    return (struct settings_name){0};
}

/* Levenshtein's distance, keeping one row of its table. */
static size_t count_typos(const char *name, const char *text, size_t length)
{
    size_t width = strlen(name);
    assert(width <= NAME_BYTES_MAX);
    size_t row[NAME_BYTES_MAX + 1] = {0};
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            size_t replaced = diagonal + !is_same(name[j], text[i]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[width];
}

struct settings_suggestion settings_name_suggest(const char *text, size_t length)
{
    struct settings_suggestion suggestion = {"--help lists the settings"};
    size_t fewest = MIN(length, TYPOS_MAX + 1);
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        size_t typos = count_typos(setting->name, text, length);
        if (typos < fewest) {
            fewest = typos;
            snprintf(suggestion.text, sizeof suggestion.text,
                     "the nearest is %s, and --help lists the settings", setting->name);
        }
    }
    return suggestion;
}
