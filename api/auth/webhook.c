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

#define PREFIX "whsec_"
#define SEPARATORS ", "

enum {
    TIMESTAMP_DIGITS_MAX = 18 /* cannot overflow */
};

static bool parse_key(const char *text, size_t length, struct webhook_key *key)
{
    size_t prefix = text_starts_with(text, PREFIX) ? strlen(PREFIX) : 0;
    return base64_decode(BASE64_STANDARD, text + prefix, length - prefix, key->data,
                         sizeof key->data, &key->bytes) &&
           key->bytes >= WEBHOOK_KEY_MIN_BYTES;
}

bool webhook_secret_parse(const char *text, struct webhook_secret *secret)
{
    struct webhook_secret parsed = {0};
    bool valid = true;
    do {
        size_t length = strcspn(text, SEPARATORS);
        valid = parsed.count < WEBHOOK_KEYS_MAX &&
                parse_key(text, length, &parsed.keys[parsed.count++]);
        text += length + strspn(text + length, SEPARATORS);
    } while (valid && *text != '\0');
    if (valid) {
        *secret = parsed;
    }
    OPENSSL_cleanse(&parsed, sizeof parsed);
    return valid;
}

static void sign_with(const struct webhook_key *key, const char *id, const char *timestamp,
                      const char *body, size_t body_bytes, char entry[WEBHOOK_ENTRY_SIZE])
{
    struct buffer content = {0};
    buffer_printf(&content, "%s.%s.", id, timestamp);
    buffer_append(&content, body, body_bytes);
    unsigned char mac[SHA256_DIGEST_LENGTH];
    if (HMAC(EVP_sha256(), key->data, (int)key->bytes, (const unsigned char *)content.data,
             content.bytes, mac, NULL) == NULL) {
        abort();
    }
    buffer_release(&content);
    EVP_EncodeBlock((unsigned char *)stpcpy(entry, "v1,"), mac, sizeof mac);
}

void webhook_sign(const struct webhook_secret *secret, const char *id, const char *timestamp,
                  const char *body, size_t body_bytes, char signature[WEBHOOK_SIGNATURE_SIZE])
{
    signature[0] = '\0';
    for (size_t i = 0; i < secret->count; i++) {
        char *entry = signature + i * WEBHOOK_ENTRY_SIZE;
        sign_with(&secret->keys[i], id, timestamp, body, body_bytes, entry);
        entry[WEBHOOK_ENTRY_SIZE - 1] = i + 1 < secret->count ? ' ' : '\0';
    }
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
static bool lists_signature(const char *list, const char expected[WEBHOOK_ENTRY_SIZE])
{
    while (*list != '\0') {
        size_t length = strcspn(list, " ");
        if (length == WEBHOOK_ENTRY_SIZE - 1 && CRYPTO_memcmp(list, expected, length) == 0) {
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
    for (size_t i = 0; i < secret->count; i++) {
        char expected[WEBHOOK_ENTRY_SIZE];
        sign_with(&secret->keys[i], id, timestamp, request->body, request->body_bytes, expected);
        if (lists_signature(signatures, expected)) {
            return WEBHOOK_OK;
        }
    }
    return WEBHOOK_BAD_SIGNATURE;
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
