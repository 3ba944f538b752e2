/* A request's Idempotency-Key, and what tells a repeat from another use of it. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/net/http/http.h"
#include "engine/base/digest.h"

enum {
    IDEMPOTENCY_KEY_SIZE = 256
};

struct idempotency {
    char key[IDEMPOTENCY_KEY_SIZE]; /* "" if there is none */
    char fingerprint[DIGEST_SIZE];
    char caller[ID_TEXT_SIZE]; /* whose key it is */
};

/* `body` is the request's, or NULL if that is not JSON. False if the key is not a valid one. */
bool idempotency_read(struct idempotency *idempotency, const struct http_request *request,
                      const json_t *body);
