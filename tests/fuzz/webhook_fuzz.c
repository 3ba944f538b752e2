// The input's lines are a secret, an id, a timestamp and a list of signatures, and the rest is a
// body. It passes only if the list holds a true signature, and adding that is always enough.
// Uses: api_auth
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/auth/webhook.h"
#include "api/net/buffer.h"
#include "engine/base/memory.h"
#include "tests/fuzz/fuzz.h"

enum {
    NOW_S = 1700000000
};

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED("whsec_YmFycmljYWRlIHdlYmhvb2sgdGVzdCBrZXkgfn5+Pz8/\nmsg_1\n1700000000\n"
              "v1a,QQ== v1,oxm4DNtNkYAOukxAihlvGZyMtmq50aqiubARh/DVglQ=\n"
              "{\"type\":\"deposit.succeeded\"}"),
    FUZZ_SEED("AAAAAAAAAAAAAAAAAAAAAA==,AQAAAAAAAAAAAAAAAAAAAA==\na\n1700000301\nv1,\n\0"),
    {0},
};

static const char *take_line(char **rest, char *end)
{
    char *line = *rest;
    char *newline = memchr(line, '\n', (size_t)(end - line));
    *rest = newline != NULL ? newline + 1 : end;
    if (newline != NULL) {
        *newline = '\0';
    }
    return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    char *text = memcpy(memory_zeroed(1, bytes + 1), data, bytes);
    char *rest = text;
    char *end = text + bytes;
    struct webhook_secret secret = {.keys[0].bytes = WEBHOOK_KEY_MIN_BYTES, .count = 1};
    webhook_secret_parse(take_line(&rest, end), &secret);
    assert(secret.count >= 1 && secret.count <= WEBHOOK_KEYS_MAX);
    for (size_t i = 0; i < secret.count; i++) {
        size_t key_bytes = secret.keys[i].bytes;
        assert(key_bytes >= WEBHOOK_KEY_MIN_BYTES && key_bytes <= WEBHOOK_KEY_MAX_BYTES);
    }

    const char *id = take_line(&rest, end);
    const char *timestamp = take_line(&rest, end);
    const char *list = take_line(&rest, end);
    struct http_header headers[] = {
        {"webhook-id", id}, {"webhook-timestamp", timestamp}, {"webhook-signature", list}};
    const struct http_request request = {
        .headers = headers, .header_count = 3, .body = rest, .body_bytes = (size_t)(end - rest)};
    char signature[WEBHOOK_SIGNATURE_SIZE];
    webhook_sign(&secret, id, timestamp, request.body, request.body_bytes, signature);

    enum webhook_check check = webhook_verify(&secret, &request, NOW_S);
    bool listed = false;
    for (size_t i = 0; i < secret.count; i++) {
        const char *entry = signature + i * WEBHOOK_ENTRY_SIZE;
        listed = listed || memmem(list, strlen(list), entry, WEBHOOK_ENTRY_SIZE - 1) != NULL;
    }
    assert(check != WEBHOOK_OK || listed);
    if (check == WEBHOOK_OK || check == WEBHOOK_BAD_SIGNATURE) {
        assert(llabs(strtoll(timestamp, NULL, 10) - NOW_S) <= WEBHOOK_TOLERANCE_S);
        struct buffer longer = {0};
        buffer_printf(&longer, "%s %s", list, signature);
        headers[2].value = longer.data;
        assert(webhook_verify(&secret, &request, NOW_S) == WEBHOOK_OK);
        buffer_release(&longer);
    }
    free(text);
    return 0;
}
