/* Each feature's table of routes, and what its handlers find in `request->deps`. Those with no
 * struct here need only the database. api/api.c fills these in, and everything is borrowed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/rest/request.h"
#include "api/rest/seat_capacity.h"
#include "lobby/seating/join_rules.h"

/* Of a self-exclusion, whether the player or support records it. */
enum {
    EXCLUSION_MONTHS_MIN = 6,
    EXCLUSION_MONTHS_MAX = 1200,
};

extern const struct route CHAT_ROUTES[];
extern const struct route FAIR_PLAY_ROUTES[];
extern const struct route OPERATOR_ROUTES[];
extern const struct route RATING_ROUTES[];
extern const struct route STAFF_ROUTES[];

extern const struct route ACCOUNT_ROUTES[];
struct account_deps {
    struct issuers *issuers;
    const struct policy *policy;
    int64_t token_ttl_ms;
};

extern const struct route ARENA_ROUTES[];
struct arena_deps {
    const struct policy *policy;
};

extern const struct route LOBBY_ROUTES[];
struct lobby_deps {
    const struct runtime *runtime;
    const char *socket_url;
    const struct join_rules *rules;
    struct seat_capacity *capacity;
    struct matchmaker *matchmaker;
    struct seating_batches *seating;
};

extern const struct route MATCH_ROUTES[];
struct match_deps {
    const struct runtime *runtime;
    const char *socket_url;
};

extern const struct route PROVIDER_LINK_ROUTES[];
struct provider_page {
    const char *url; /* or NULL */
    const struct webhook_secret *secret;
};
struct provider_link_deps {
    struct provider_page cashier;
    struct provider_page identity_check;
    const char *page_url; /* the players' page on this node */
    const struct policy *policy;
    const char *currency;
    bool sandbox;
};

extern const struct route PUZZLE_ROUTES[];
struct puzzle_deps {
    struct puzzle_supply *supply;
};

extern const struct route SUPPORT_ROUTES[];
struct support_deps {
    const struct policy *policy;
    const char *ages; /* from payment_ages_json */
};

extern const struct route RECEIPT_ROUTES[];
struct receipt_deps {
    const struct keyring *keys;
};

extern const struct route REPORT_ROUTES[], MONTH_END_ROUTES[];
struct report_deps {
    struct workers *workers;
};

extern const struct route REVIEW_ROUTES[];
struct review_deps {
    struct analyst *analyst;
};

extern const struct route SERVICE_ROUTES[];
struct service_deps {
    const struct runtime *runtime;
    const struct join_rules *rules;
    const struct issuer_config *issuers;
    size_t issuer_count;
    const char *currency;
    const char *terms_url;
    const char *support_url;
    const struct provider_link_deps *links;
    bool sandbox;
};
