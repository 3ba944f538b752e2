#include "api/auth/signed_link.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/client/url.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"

enum {
    JTI_DIGITS = 32
};

static void append_base64url(struct buffer *text, const void *data, size_t bytes)
{
    char *standard = memory_zeroed(bytes / 3 + 2, 4);
    EVP_EncodeBlock((unsigned char *)standard, data, (int)bytes);
    for (const char *digit = standard; *digit != '\0' && *digit != '='; digit++) {
        buffer_append(text, *digit == '+' ? "-" : *digit == '/' ? "_" : digit, 1);
    }
    free(standard);
}

/* The key also signs webhooks. What is signed here has one dot and a webhook at least two, so
 * neither signature can pass for the other. */
static void append_token(struct buffer *text, const struct webhook_key *key, const char *claims)
{
    static const char HEADER[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    size_t start = text->bytes;
    append_base64url(text, HEADER, strlen(HEADER));
    buffer_append_text(text, ".");
    append_base64url(text, claims, strlen(claims));
    unsigned char mac[DIGEST_BYTES];
    if (HMAC(EVP_sha256(), key->data, (int)key->bytes, (const unsigned char *)text->data + start,
             text->bytes - start, mac, NULL) == NULL) {
        abort();
    }
    buffer_append_text(text, ".");
    append_base64url(text, mac, sizeof mac);
}

char *signed_link(const char *page, const struct webhook_key *key, json_t *claims)
{
    char random[DIGEST_SIZE];
    digest_random(random);
    json_int_t now_s = time(NULL);
    json_object_set_new(claims, "jti", json_stringn(random, JTI_DIGITS));
    json_object_set_new(claims, "iat", json_integer(now_s));
    json_object_set_new(claims, "exp", json_integer(now_s + SIGNED_LINK_LIFE_S));
    char *claims_text = json_dumps(claims, JSON_COMPACT);
    if (claims_text == NULL) {
        abort();
    }

    struct buffer parameter = {0};
    buffer_append_text(&parameter, "token=");
    append_token(&parameter, key, claims_text);
    char *link = url_with_parameter(page, parameter.data);
    buffer_release(&parameter);
    free(claims_text);
    json_decref(claims);
    return link;
}
