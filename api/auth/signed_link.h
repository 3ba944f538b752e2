/* Links to a provider's page that tell it who comes and what for, in a short-lived HS256 JWT. */
#pragma once

#include <jansson.h>

#include "api/auth/webhook.h"

enum {
    SIGNED_LINK_LIFE_S = 15 * 60
};

/* `page` with the parameter `token`, for free(). Takes `claims`, and adds jti, iat and exp. */
char *signed_link(const char *page, const struct webhook_key *key, json_t *claims);
