#include "api/auth/key_cache.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <jansson.h>

#include "api/auth/jwt.h"
#include "api/client/url.h"
#include "api/net/buffer.h"
#include "engine/base/memory.h"

void discovery_url(const char *issuer_url, struct buffer *url)
{
    size_t length = strlen(issuer_url);
    buffer_append(url, issuer_url, issuer_url[length - 1] == '/' ? length - 1 : length);
    buffer_append_text(url, "/.well-known/openid-configuration");
}

/* Only an issuer that is itself on plain loopback may have an endpoint there. */
static bool is_protected(const char *url, const char *issuer_url)
{
    enum url_kind kind = url_kind(url);
    return kind == URL_HTTPS || (kind == URL_LOOPBACK_HTTP && kind == url_kind(issuer_url));
}

/* It goes into a Content-Security-Policy, where other characters have meanings. */
static void append_origin(struct buffer *origin, const char *text)
{
    static const char HOST_CHARACTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-";
    struct url url;
    if (url_parse(text, "http", &url, NULL) &&
        url.host[strspn(url.host, HOST_CHARACTERS)] == '\0') {
        buffer_printf(origin, "%s://%s", url.secure ? "https" : "http", url.host);
        if (url.port != URL_PORT_NONE) {
            buffer_printf(origin, ":%d", url.port);
        }
    }
}

const char *discovery_read(const char *text, size_t length, const char *issuer_url,
                           struct buffer *keys_url, struct buffer *token_origin)
{
    json_t *document = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    const char *issuer = json_string_value(json_object_get(document, "issuer"));
    const char *url = json_string_value(json_object_get(document, "jwks_uri"));
    const char *token_url = json_string_value(json_object_get(document, "token_endpoint"));
    const char *fault = NULL;
    if (issuer == NULL || url == NULL) {
        fault = "It is not JSON with an issuer and a jwks_uri";
    } else if (strcmp(issuer, issuer_url) != 0) {
        fault = "Its issuer is not exactly the configured URL";
    } else if (!is_protected(url, issuer_url)) {
        fault = "Its jwks_uri is not an https URL";
    } else {
        buffer_append_text(keys_url, url);
        if (token_url != NULL && is_protected(token_url, issuer_url)) {
            append_origin(token_origin, token_url);
        }
    }
    json_decref(document);
    return fault;
}

/* The digits that start `text`, quoted or not. Stops counting long before it could overflow. */
static uint64_t read_seconds(const char *text)
{
    uint64_t seconds = 0;
    for (text += *text == '"'; *text >= '0' && *text <= '9' && seconds <= UINT32_MAX; text++) {
        seconds = seconds * 10 + (uint64_t)(*text - '0');
    }
    return seconds;
}

static const char *find_max_age(const struct http_response *response)
{
    static const char directive[] = "max-age=";
    for (size_t i = 0; i < response->header_count; i++) {
        if (strcasecmp(response->headers[i].name, "Cache-Control") != 0) {
            continue;
        }
        for (const char *at = response->headers[i].value; *at != '\0'; at += strcspn(at, ",")) {
            at += strspn(at, ", \t");
            if (strncasecmp(at, directive, strlen(directive)) == 0) {
                return at + strlen(directive);
            }
        }
    }
    return NULL;
}

uint64_t discovery_lifetime_ms(const struct http_response *response, uint64_t unstated_ms)
{
    if (http_headers_list(response->headers, response->header_count, "Cache-Control", "no-store") ||
        http_headers_list(response->headers, response->header_count, "Cache-Control", "no-cache")) {
        return 0;
    }
    const char *max_age = find_max_age(response);
    if (max_age == NULL) {
        return unstated_ms;
    }
    const char *age = http_response_header(response, "Age");
    uint64_t allowed_s = read_seconds(max_age);
    uint64_t spent_s = age != NULL ? read_seconds(age) : 0;
    return allowed_s > spent_s ? (allowed_s - spent_s) * 1000 : 0;
}

/* A lookup of a fresh key is answered at once. Any other waits for a refresh, which reads the
 * discovery document if need be and then the key set. One refresh runs at a time, with a pause
 * after it, so no flood of tokens becomes a flood of requests.
 *
 * A refresh that succeeds replaces every key, which is how a withdrawn one stops working. One that
 * fails changes none: the old keys serve out their grace, and no other token can be judged. */

enum {
    MINUTE_MS = 60 * 1000,
    HOUR_MS = 60 * MINUTE_MS
};

const struct key_timing key_timing_default = {
    .request_ms = 5000,
    .pause_ms = 2000,
    .shortest_ms = MINUTE_MS,
    .longest_ms = 6 * HOUR_MS,
    .unstated_ms = 10 * MINUTE_MS,
    .grace_ms = 6 * HOUR_MS,
    .outage_ms = MINUTE_MS,
};

enum refresh_phase {
    PHASE_IDLE,
    PHASE_DUE, /* a refresh waits for the timer */
    PHASE_FETCHING,
    PHASE_CLOSED
};

STAILQ_HEAD(lookups, key_lookup);

/* Times are the loop's. */
struct key_cache {
    struct key_cache_options options;
    enum refresh_phase phase;
    uv_timer_t timer;
    uint64_t refreshes; /* begun so far */
    uint64_t pause_until_ms;
    uint64_t outage_until_ms;

    struct buffer token_origin;
    struct buffer keys_url;
    uint64_t keys_url_until_ms;
    struct jwks keys;
    uint64_t fresh_until_ms;

    struct lookups waiting;
    size_t waiting_count;
};

static uint64_t now_ms(const struct key_cache *cache)
{
    return uv_now(cache->options.loop);
}

static EVP_PKEY *usable_key(const struct key_cache *cache, const char *kid)
{
    bool usable = now_ms(cache) < cache->fresh_until_ms + cache->options.timing->grace_ms;
    if (!usable || cache->keys.count == 0) {
        return NULL;
    }
    return kid != NULL ? jwks_find(&cache->keys, kid) : cache->keys.keys[0].rsa;
}

static void enqueue(struct key_cache *cache, struct key_lookup *lookup)
{
    STAILQ_INSERT_TAIL(&cache->waiting, lookup, link);
    cache->waiting_count++;
}

static struct key_lookup *dequeue(struct key_cache *cache)
{
    struct key_lookup *lookup = STAILQ_FIRST(&cache->waiting);
    STAILQ_REMOVE_HEAD(&cache->waiting, link);
    cache->waiting_count--;
    return lookup;
}

static void on_due(uv_timer_t *timer);

static void want_refresh(struct key_cache *cache)
{
    if (cache->phase == PHASE_IDLE) {
        uint64_t now = now_ms(cache);
        cache->phase = PHASE_DUE;
        uv_timer_start(&cache->timer, on_due,
                       cache->pause_until_ms > now ? cache->pause_until_ms - now : 0, 0);
    }
}

static void end_refresh(struct key_cache *cache, bool succeeded)
{
    const struct key_timing *timing = cache->options.timing;
    cache->phase = PHASE_IDLE;
    cache->pause_until_ms = now_ms(cache) + timing->pause_ms;
    cache->outage_until_ms = succeeded ? 0 : now_ms(cache) + timing->outage_ms;
    for (size_t left = cache->waiting_count; left > 0; left--) {
        struct key_lookup *lookup = dequeue(cache);
        EVP_PKEY *key = usable_key(cache, lookup->kid);
        if (key != NULL) {
            lookup->answer(lookup->context, KEY_FOUND, key);
        } else if (!succeeded) {
            lookup->answer(lookup->context, KEY_UNREACHABLE, NULL);
        } else if (lookup->refreshes_before < cache->refreshes) {
            lookup->answer(lookup->context, KEY_NOT_FOUND, NULL);
        } else {
            /* It came during this refresh, so its key may be newer than what was read. */
            enqueue(cache, lookup);
            want_refresh(cache);
        }
    }
}

/* Comes last in whatever calls it, since the handler may close the cache. */
static void report(const struct key_cache *cache, const char *document, const char *fault)
{
    if (cache->options.on_error != NULL) {
        struct buffer message = {0};
        buffer_printf(&message, "%s: %s", document, fault);
        cache->options.on_error(cache->options.context, cache->options.issuer_url, message.data);
        buffer_release(&message);
    }
}

static void fail(struct key_cache *cache, const char *document, const char *fault)
{
    cache->keys_url_until_ms = 0; /* the keys may have moved */
    end_refresh(cache, false);
    report(cache, document, fault);
}

/* Whether the refresh goes on. If not, it has been ended. */
static bool received(struct key_cache *cache, const char *document,
                     const struct http_client_result *result)
{
    if (cache->phase == PHASE_CLOSED) {
        return false;
    }
    if (result->outcome != HTTP_CLIENT_ANSWERED) {
        fail(cache, document, result->detail);
        return false;
    }
    if (result->response.status != 200) {
        struct buffer fault = {0};
        buffer_printf(&fault, "HTTP status %d", result->response.status);
        fail(cache, document, fault.data);
        buffer_release(&fault);
        return false;
    }
    return true;
}

static void get(struct key_cache *cache, const char *url,
                void (*done)(void *context, const struct http_client_result *result))
{
    const struct http_client_request request = {
        .url = url,
        .timeout_ms = cache->options.timing->request_ms,
        .response_bytes = KEY_CACHE_DOCUMENT_BYTES,
    };
    http_client_send(cache->options.client, &request, done, cache);
}

static uint64_t lifetime_ms(const struct key_timing *timing, const struct http_response *response)
{
    uint64_t stated_ms = discovery_lifetime_ms(response, timing->unstated_ms);
    if (stated_ms < timing->shortest_ms) {
        return timing->shortest_ms;
    }
    return stated_ms < timing->longest_ms ? stated_ms : timing->longest_ms;
}

static void on_keys(void *context, const struct http_client_result *result)
{
    static const char document[] = "key set";
    struct key_cache *cache = context;
    const struct http_response *response = &result->response;
    if (!received(cache, document, result)) {
        return;
    }
    if (!jwks_parse(response->body, response->body_bytes, &cache->keys)) {
        fail(cache, document, "It is not JSON with an array of keys");
        return;
    }
    cache->fresh_until_ms = now_ms(cache) + lifetime_ms(cache->options.timing, response);
    end_refresh(cache, true);
    if (cache->keys.count == 0) {
        report(cache, document, "It has no RS256 key of at least 2048 bits");
    }
}

static void on_discovery(void *context, const struct http_client_result *result)
{
    static const char document[] = "discovery document";
    struct key_cache *cache = context;
    const struct http_response *response = &result->response;
    if (!received(cache, document, result)) {
        return;
    }
    buffer_release(&cache->keys_url);
    buffer_release(&cache->token_origin);
    const char *fault =
        discovery_read(response->body, response->body_bytes, cache->options.issuer_url,
                       &cache->keys_url, &cache->token_origin);
    if (fault != NULL) {
        fail(cache, document, fault);
        return;
    }
    cache->keys_url_until_ms = now_ms(cache) + lifetime_ms(cache->options.timing, response);
    get(cache, cache->keys_url.data, on_keys);
}

static void on_due(uv_timer_t *timer)
{
    struct key_cache *cache = timer->data;
    cache->phase = PHASE_FETCHING;
    cache->refreshes++;
    if (now_ms(cache) < cache->keys_url_until_ms) {
        get(cache, cache->keys_url.data, on_keys);
        return;
    }
    struct buffer url = {0};
    discovery_url(cache->options.issuer_url, &url);
    get(cache, url.data, on_discovery);
    buffer_release(&url);
}

void key_cache_find(struct key_cache *cache, struct key_lookup *lookup)
{
    assert(cache->phase != PHASE_CLOSED);
    EVP_PKEY *key = usable_key(cache, lookup->kid);
    if (key != NULL && now_ms(cache) < cache->fresh_until_ms) {
        lookup->answer(lookup->context, KEY_FOUND, key);
        return;
    }
    want_refresh(cache);
    if (key != NULL && now_ms(cache) < cache->outage_until_ms) {
        lookup->answer(lookup->context, KEY_FOUND, key);
    } else if (cache->waiting_count == KEY_CACHE_WAITERS_MAX) {
        lookup->answer(lookup->context, KEY_QUEUE_FULL, NULL);
    } else {
        lookup->refreshes_before = cache->refreshes;
        enqueue(cache, lookup);
    }
}

const char *key_cache_token_origin(const struct key_cache *cache)
{
    return buffer_text(&cache->token_origin);
}

struct key_cache *key_cache_new(const struct key_cache_options *options)
{
    struct key_cache *cache = memory_zeroed(1, sizeof *cache);
    cache->options = *options;
    STAILQ_INIT(&cache->waiting);
    uv_timer_init(options->loop, &cache->timer);
    cache->timer.data = cache;
    return cache;
}

void key_cache_close(struct key_cache *cache)
{
    assert(cache->phase != PHASE_CLOSED);
    cache->phase = PHASE_CLOSED;
    uv_close((uv_handle_t *)&cache->timer, NULL);
    while (cache->waiting_count > 0) {
        struct key_lookup *lookup = dequeue(cache);
        lookup->answer(lookup->context, KEY_CLOSED, NULL);
    }
}

void key_cache_free(struct key_cache *cache)
{
    assert(cache->phase == PHASE_CLOSED);
    jwks_release(&cache->keys);
    buffer_release(&cache->keys_url);
    buffer_release(&cache->token_origin);
    free(cache);
}
