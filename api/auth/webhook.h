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
    WEBHOOK_KEYS_MAX = 4,
    WEBHOOK_TOLERANCE_S = 300,
    WEBHOOK_ENTRY_SIZE = 48, /* "v1,", 44 characters of base64, and a space or a NUL */
    WEBHOOK_SIGNATURE_SIZE = WEBHOOK_KEYS_MAX * WEBHOOK_ENTRY_SIZE,
};

struct webhook_key {
    unsigned char data[WEBHOOK_KEY_MAX_BYTES];
    size_t bytes;
};

/* One key, or several while they are being rotated. */
struct webhook_secret {
    struct webhook_key keys[WEBHOOK_KEYS_MAX];
    size_t count;
};

enum webhook_check {
    WEBHOOK_OK,
    WEBHOOK_MISSING_HEADER, /* or an empty one, or one given twice */
    WEBHOOK_STALE,          /* or a timestamp that is not a number */
    WEBHOOK_BAD_SIGNATURE,
};

/* Takes keys between commas or spaces, each in base64, with or without "whsec_" before it. Changes
 * nothing on failure. */
bool webhook_secret_parse(const char *text, struct webhook_secret *secret);

/* One good v1 signature, under any key, is enough. A zeroed secret accepts nothing. */
enum webhook_check webhook_verify(const struct webhook_secret *secret,
                                  const struct http_request *request, int64_t now_s);

/* One static sentence for the sender. */
const char *webhook_check_detail(enum webhook_check check);

/* The webhook-signature that goes with this webhook-id, webhook-timestamp and body. It has an
 * entry for each key. */
void webhook_sign(const struct webhook_secret *secret, const char *id, const char *timestamp,
                  const char *body, size_t body_bytes, char signature[WEBHOOK_SIGNATURE_SIZE]);
