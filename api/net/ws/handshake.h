/* The opening handshake of a WebSocket (RFC 6455, section 4), for either end. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/net/buffer.h"
#include "api/net/http/http.h"

enum {
    HANDSHAKE_NONCE_BYTES = 16,
    HANDSHAKE_ANSWER_BYTES = 29, /* a SHA-1 in base64, and a NUL */
};

/* The server: if the request is a sound handshake, works out the answer to its key. */
enum net_problem handshake_check_request(const struct http_request *request, bool old_version,
                                         char answer[HANDSHAKE_ANSWER_BYTES]);
void handshake_write_response(struct buffer *output, const char *answer);

/* The client: writes the headers that ask for an upgrade, and works out the answer to expect. */
void handshake_write_headers(struct buffer *output, const uint8_t nonce[HANDSHAKE_NONCE_BYTES],
                             char answer[HANDSHAKE_ANSWER_BYTES]);
bool handshake_check_response(const struct http_response *response, const char *answer);
