/* The OpenID Connect issuers that the settings name, each with its client ids. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "api/auth/issuers.h"

enum {
    ISSUERS_MAX = 16,
    CLIENT_IDS_MAX = 16,
};

/* Points into itself, so it must not be copied. */
struct issuer_list {
    struct issuer_config configs[ISSUERS_MAX + 1]; /* and Google */
    size_t count;
    const char *client_ids[ISSUERS_MAX + 1][CLIENT_IDS_MAX + 1];
    char *texts[2];
};

/* `pairs` is a list of ISSUER=CLIENT_ID, and `google_ids` one of client ids. Free it either way. */
bool issuer_list_parse(struct issuer_list *list, const char *pairs, const char *google_ids);
void issuer_list_free(struct issuer_list *list);
