/* A question about a fresh key is answered at once. Any other waits for a refresh, which reads the
 * discovery document if need be and then the key set. One refresh runs at a time, with a pause
 * after it, so no flood of tokens becomes a flood of requests.
 *
 * A refresh that succeeds replaces every key, which is how a withdrawn one stops working. One that
 * fails changes none: the old keys serve out their grace, and no other token can be judged. */
#include "api/auth/key_cache.h"

#include <assert.h>
#include <stdlib.h>

#include "api/auth/discovery.h"
#include "api/auth/jwks.h"
#include "api/net/buffer.h"
#include "engine/base/memory.h"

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

enum phase {
    PHASE_IDLE,
    PHASE_DUE, /* a refresh waits for the timer */
    PHASE_FETCHING,
    PHASE_CLOSED
};

STAILQ_HEAD(questions, key_question);

/* Times are the loop's. */
struct key_cache {
    struct key_cache_options options;
    enum phase phase;
    uv_timer_t timer;
    uint64_t refreshes; /* begun so far */
    uint64_t pause_until_ms;
    uint64_t outage_until_ms;

    struct buffer keys_url;
    uint64_t keys_url_until_ms;
    struct jwks keys;
    uint64_t fresh_until_ms;

    struct questions waiting;
    size_t waiting_count;
};

static uint64_t now_ms(const struct key_cache *cache)
{
    return uv_now(cache->options.loop);
}

static EVP_PKEY *usable_key(const struct key_cache *cache, const char *kid)
{
    bool usable = now_ms(cache) < cache->fresh_until_ms + cache->options.timing->grace_ms;
    return usable ? jwks_find(&cache->keys, kid) : NULL;
}

static void enqueue(struct key_cache *cache, struct key_question *question)
{
    STAILQ_INSERT_TAIL(&cache->waiting, question, link);
    cache->waiting_count++;
}

static struct key_question *dequeue(struct key_cache *cache)
{
    struct key_question *question = STAILQ_FIRST(&cache->waiting);
    STAILQ_REMOVE_HEAD(&cache->waiting, link);
    cache->waiting_count--;
    return question;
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
        struct key_question *question = dequeue(cache);
        EVP_PKEY *key = usable_key(cache, question->kid);
        if (key != NULL) {
            question->answer(question->context, KEY_FOUND, key);
        } else if (!succeeded) {
            question->answer(question->context, KEY_UNREACHABLE, NULL);
        } else if (question->refreshes_before < cache->refreshes) {
            question->answer(question->context, SIGNATURE_UNKNOWN_KEY, NULL);
        } else {
            /* It came during this refresh, so its key may be newer than what was read. */
            enqueue(cache, question);
            want_refresh(cache);
        }
    }
}

/* Comes last in whatever calls it, since the handler may close the cache. */
static void report(const struct key_cache *cache, const char *document, const char *fault)
{
    if (cache->options.on_trouble != NULL) {
        struct buffer message = {0};
        buffer_printf(&message, "%s: %s", document, fault);
        cache->options.on_trouble(cache->options.context, cache->options.issuer_url, message.data);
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
    const char *fault = discovery_read(response->body, response->body_bytes,
                                       cache->options.issuer_url, &cache->keys_url);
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

void key_cache_ask(struct key_cache *cache, struct key_question *question)
{
    assert(cache->phase != PHASE_CLOSED);
    EVP_PKEY *key = usable_key(cache, question->kid);
    if (key != NULL && now_ms(cache) < cache->fresh_until_ms) {
        question->answer(question->context, KEY_FOUND, key);
        return;
    }
    want_refresh(cache);
    if (key != NULL && now_ms(cache) < cache->outage_until_ms) {
        question->answer(question->context, KEY_FOUND, key);
    } else if (cache->waiting_count == KEY_CACHE_WAITERS_MAX) {
        question->answer(question->context, KEY_CROWDED, NULL);
    } else {
        question->refreshes_before = cache->refreshes;
        enqueue(cache, question);
    }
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
        struct key_question *question = dequeue(cache);
        question->answer(question->context, KEY_CLOSED, NULL);
    }
}

void key_cache_free(struct key_cache *cache)
{
    assert(cache->phase == PHASE_CLOSED);
    jwks_release(&cache->keys);
    buffer_release(&cache->keys_url);
    free(cache);
}
