/* Reads what an issuer publishes about its keys: where they are, and how long they last. Pure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "api/net/buffer.h"
#include "api/net/http/http.h"

/* Appends the address of the issuer's discovery document to `url`. */
void discovery_url(const char *issuer_url, struct buffer *url);

/* Returns NULL and appends the key set's address to `keys_url`, or returns a static phrase that
 * says what is wrong with the document. */
const char *discovery_read(const char *text, size_t length, const char *issuer_url,
                           struct buffer *keys_url);

/* How much longer a response is fresh by its Cache-Control and Age; `unstated_ms` if it does not
 * say. */
uint64_t discovery_lifetime_ms(const struct http_response *response, uint64_t unstated_ms);
