/* Standard Webhooks signatures: HMAC-SHA256 over "id.timestamp.body". Pure.
 * A delivery can be replayed while it is fresh, so whatever it causes must be idempotent. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/net/http/http.h"

enum {
    WEBHOOK_KEY_MIN_BYTES = 16,
    WEBHOOK_KEY_MAX_BYTES = 64,
    WEBHOOK_TOLERANCE_S = 300,
    WEBHOOK_SIGNATURE_SIZE = 48 /* "v1,", 44 characters of base64 and a NUL */
};

struct webhook_secret {
    unsigned char key[WEBHOOK_KEY_MAX_BYTES];
    size_t bytes;
};

enum webhook_check {
    WEBHOOK_OK,
    WEBHOOK_MISSING_HEADER, /* or an empty one, or one given twice */
    WEBHOOK_STALE,          /* or a timestamp that is not a number */
    WEBHOOK_BAD_SIGNATURE,
};

/* Takes base64, with or without "whsec_" before it. Changes nothing on failure. */
bool webhook_secret_parse(const char *text, struct webhook_secret *secret);

/* One good v1 signature is enough. A zeroed secret accepts nothing. */
enum webhook_check webhook_verify(const struct webhook_secret *secret,
                                  const struct http_request *request, int64_t now_s);

/* One static sentence for the sender. */
const char *webhook_check_detail(enum webhook_check check);

/* The webhook-signature that goes with this webhook-id, webhook-timestamp and body. */
void webhook_sign(const struct webhook_secret *secret, const char *id, const char *timestamp,
                  const char *body, size_t body_bytes, char signature[WEBHOOK_SIGNATURE_SIZE]);
