#include "api/auth/webhook.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "api/auth/base64.h"
#include "api/net/buffer.h"
#include "engine/base/text.h"

enum {
    TIMESTAMP_DIGITS_MAX = 18 /* cannot overflow */
};

bool webhook_secret_parse(const char *text, struct webhook_secret *secret)
{
    static const char prefix[] = "whsec_";
    if (text_starts_with(text, prefix)) {
        text += strlen(prefix);
    }
    struct webhook_secret parsed = {0};
    bool valid = base64_decode(BASE64_STANDARD, text, strlen(text), parsed.key, sizeof parsed.key,
                               &parsed.bytes) &&
                 parsed.bytes >= WEBHOOK_KEY_MIN_BYTES;
    if (valid) {
        *secret = parsed;
    }
    OPENSSL_cleanse(&parsed, sizeof parsed);
    return valid;
}

void webhook_sign(const struct webhook_secret *secret, const char *id, const char *timestamp,
                  const char *body, size_t body_bytes, char signature[WEBHOOK_SIGNATURE_SIZE])
{
    assert(secret->bytes <= sizeof secret->key);
    struct buffer content = {0};
    buffer_printf(&content, "%s.%s.", id, timestamp);
    buffer_append(&content, body, body_bytes);
    unsigned char mac[SHA256_DIGEST_LENGTH];
    if (HMAC(EVP_sha256(), secret->key, (int)secret->bytes, (const unsigned char *)content.data,
             content.bytes, mac, NULL) == NULL) {
        abort();
    }
    buffer_release(&content);
    EVP_EncodeBlock((unsigned char *)stpcpy(signature, "v1,"), mac, sizeof mac);
}

static const char *sole_header(const struct http_request *request, const char *name)
{
    const char *value = http_request_header(request, name);
    return http_request_header_count(request, name) == 1 && value[0] != '\0' ? value : NULL;
}

static bool is_fresh(const char *timestamp, int64_t now_s)
{
    size_t digits = strspn(timestamp, "0123456789");
    if (digits > TIMESTAMP_DIGITS_MAX || timestamp[digits] != '\0') {
        return false;
    }
    int64_t sent_s = strtoll(timestamp, NULL, 10);
    return now_s >= sent_s - WEBHOOK_TOLERANCE_S && now_s <= sent_s + WEBHOOK_TOLERANCE_S;
}

/* Whole entries are compared, version and all, so those of other versions never match. */
static bool lists_signature(const char *list, const char expected[WEBHOOK_SIGNATURE_SIZE])
{
    while (*list != '\0') {
        size_t length = strcspn(list, " ");
        if (length == WEBHOOK_SIGNATURE_SIZE - 1 && CRYPTO_memcmp(list, expected, length) == 0) {
            return true;
        }
        list += length + strspn(list + length, " ");
    }
    return false;
}

enum webhook_check webhook_verify(const struct webhook_secret *secret,
                                  const struct http_request *request, int64_t now_s)
{
    const char *id = sole_header(request, "webhook-id");
    const char *timestamp = sole_header(request, "webhook-timestamp");
    const char *signatures = sole_header(request, "webhook-signature");
    if (id == NULL || timestamp == NULL || signatures == NULL) {
        return WEBHOOK_MISSING_HEADER;
    }
    if (!is_fresh(timestamp, now_s)) {
        return WEBHOOK_STALE;
    }
    if (secret->bytes < WEBHOOK_KEY_MIN_BYTES) {
        return WEBHOOK_BAD_SIGNATURE;
    }
    char expected[WEBHOOK_SIGNATURE_SIZE];
    webhook_sign(secret, id, timestamp, request->body, request->body_bytes, expected);
    return lists_signature(signatures, expected) ? WEBHOOK_OK : WEBHOOK_BAD_SIGNATURE;
}

const char *webhook_check_detail(enum webhook_check check)
{
    static const char *const details[] = {
        [WEBHOOK_OK] = "The signature is good.",
        [WEBHOOK_MISSING_HEADER] =
            "Send webhook-id, webhook-timestamp and webhook-signature, once each.",
        [WEBHOOK_STALE] = "webhook-timestamp must be Unix seconds, within 5 minutes of now.",
        [WEBHOOK_BAD_SIGNATURE] = "No v1 signature in webhook-signature matches.",
    };
    assert((size_t)check < sizeof details / sizeof *details);
    return details[check];
}
