#include "api/rest/idempotency.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

static bool key_valid(const char *key)
{
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~') {
        length++;
    }
    return key[length] == '\0' && length > 0 && length < IDEMPOTENCY_KEY_SIZE;
}

/* The same JSON is the same request, however it is spaced or ordered. */
static void take_fingerprint(const struct http_request *request, const json_t *body,
                             char fingerprint[DIGEST_SIZE])
{
    char content[DIGEST_SIZE];
    char *text = json_dumps(body, JSON_COMPACT | JSON_SORT_KEYS);
    digest_of(text != NULL ? text : request->body,
              text != NULL ? strlen(text) : request->body_bytes, content);
    free(text);

    text = memory_printf("%s %s", request->path, content);
    digest_of(text, strlen(text), fingerprint);
    free(text);
}

bool idempotency_read(struct idempotency *idempotency, const struct http_request *request,
                      const json_t *body)
{
    const char *key = http_request_header(request, "Idempotency-Key");
    if (key == NULL || strcmp(request->method, "POST") != 0) {
        return true;
    }
    if (!key_valid(key) || http_request_header_count(request, "Idempotency-Key") > 1) {
        return false;
    }
    (void)snprintf(idempotency->key, sizeof idempotency->key, "%s", key);
    take_fingerprint(request, body, idempotency->fingerprint);
    return true;
}
