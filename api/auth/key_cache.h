/* One issuer's signing keys, fetched when a sign-in needs them and never otherwise. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include <openssl/types.h>
#include <uv.h>

#include "api/client/http_client.h"
#include "api/net/buffer.h"
#include "api/net/http/http.h"

enum {
    KEY_CACHE_WAITERS_MAX = 1024,
    KEY_CACHE_DOCUMENT_BYTES = 256 * 1024
};

struct key_timing {
    uint32_t request_ms;  /* for each document */
    uint32_t pause_ms;    /* from the end of one refresh to the start of the next */
    uint32_t shortest_ms; /* keys are fresh for as long as the issuer says, within these two */
    uint32_t longest_ms;
    uint32_t unstated_ms; /* or for this long if it does not say */
    uint32_t grace_ms;    /* how much longer they serve if they cannot be refreshed */
    uint32_t outage_ms;   /* after a failed refresh, how long they serve without awaiting another */
};

extern const struct key_timing key_timing_default;

enum key_lookup_result {
    KEY_FOUND,
    KEY_NOT_FOUND, /* says a key set that was requested after the lookup came */
    KEY_UNREACHABLE,
    KEY_QUEUE_FULL,
    KEY_CLOSED,
};

/* Lives inside its owner, who sets the first three fields. */
struct key_lookup {
    const char *kid; /* NULL for any key */
    void *context;
    /* Runs exactly once, perhaps inside key_cache_find or key_cache_close, and must not call the
     * cache. The key is borrowed, and NULL unless found. */
    void (*answer)(void *context, enum key_lookup_result answer, EVP_PKEY *key);

    STAILQ_ENTRY(key_lookup) link;
    uint64_t refreshes_before;
};

/* What the pointers name must outlive the cache. */
struct key_cache_options {
    uv_loop_t *loop;
    struct http_client *client;
    const char *issuer_url;
    const struct key_timing *timing;
    void (*on_error)(void *context, const char *issuer, const char *message); /* or NULL */
    void *context;
};

struct key_cache;

struct key_cache *key_cache_new(const struct key_cache_options *options);

/* Not after the close. */
void key_cache_find(struct key_cache *cache, struct key_lookup *lookup);

/* The origin of the issuer's token endpoint, as of the last refresh, or "". */
const char *key_cache_token_origin(const struct key_cache *cache);

/* Call it once. The client is its owner's to close. */
void key_cache_close(struct key_cache *cache);

/* After the close, once the loop has run dry. */
void key_cache_free(struct key_cache *cache);

/* Reads what an issuer publishes about its keys: where they are, and how long they last. Pure. */

/* Appends the address of the issuer's discovery document to `url`. */
void discovery_url(const char *issuer_url, struct buffer *url);

/* Returns NULL and appends the key set's address to `keys_url`, or returns a static phrase that
 * says what is wrong with the document. Appends to `token_origin` if it names a usable endpoint. */
const char *discovery_read(const char *text, size_t length, const char *issuer_url,
                           struct buffer *keys_url, struct buffer *token_origin);

/* How much longer a response is fresh by its Cache-Control and Age; `unstated_ms` if it does not
 * say. */
uint64_t discovery_lifetime_ms(const struct http_response *response, uint64_t unstated_ms);
