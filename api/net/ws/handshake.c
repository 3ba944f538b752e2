#include "api/net/ws/handshake.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_LENGTH = 24
}; /* the nonce in base64 */

static void answer_key(const char *key, char answer[HANDSHAKE_ANSWER_BYTES])
{
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    unsigned char joined[KEY_LENGTH + sizeof suffix];
    memcpy(joined, key, KEY_LENGTH);
    memcpy(joined + KEY_LENGTH, suffix, sizeof suffix);

    unsigned char digest[SHA_DIGEST_LENGTH];
    if (SHA1(joined, sizeof joined - 1, digest) == NULL) {
        abort();
    }
    EVP_EncodeBlock((unsigned char *)answer, digest, sizeof digest);
}

static bool key_is_valid(const char *key)
{
    size_t digits = strspn(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    return digits == KEY_LENGTH - 2 && strcmp(key + digits, "==") == 0;
}

static bool names_upgrade(const struct http_header *headers, size_t count)
{
    return http_headers_list(headers, count, "Upgrade", "websocket") &&
           http_headers_list(headers, count, "Connection", "upgrade");
}

enum net_problem handshake_check_request(const struct http_request *request, bool old_version,
                                         char answer[HANDSHAKE_ANSWER_BYTES])
{
    const char *version = http_request_header(request, "Sec-WebSocket-Version");
    if (version == NULL || strcmp(version, "13") != 0 ||
        !names_upgrade(request->headers, request->header_count)) {
        return NET_PROBLEM_UPGRADE;
    }
    const char *key = http_request_header(request, "Sec-WebSocket-Key");
    if (old_version || strcmp(request->method, "GET") != 0 || request->body_bytes > 0 ||
        http_request_header_count(request, "Sec-WebSocket-Key") != 1 || !key_is_valid(key)) {
        return NET_PROBLEM_HANDSHAKE;
    }
    answer_key(key, answer);
    return NET_PROBLEM_NONE;
}

void handshake_write_response(struct buffer *output, const char *answer)
{
    buffer_printf(output,
                  "HTTP/1.1 101 Switching Protocols\r\n"
                  "Upgrade: websocket\r\n"
                  "Connection: Upgrade\r\n"
                  "Sec-WebSocket-Accept: %s\r\n\r\n",
                  answer);
}

void handshake_write_headers(struct buffer *output, const uint8_t nonce[HANDSHAKE_NONCE_BYTES],
                             char answer[HANDSHAKE_ANSWER_BYTES])
{
    char key[KEY_LENGTH + 1];
    EVP_EncodeBlock((unsigned char *)key, nonce, HANDSHAKE_NONCE_BYTES);
    answer_key(key, answer);
    buffer_printf(output,
                  "Upgrade: websocket\r\n"
                  "Connection: Upgrade\r\n"
                  "Sec-WebSocket-Version: 13\r\n"
                  "Sec-WebSocket-Key: %s\r\n",
                  key);
}

bool handshake_check_response(const struct http_response *response, const char *answer)
{
    const char *given = http_response_header(response, "Sec-WebSocket-Accept");
    return response->status == 101 && names_upgrade(response->headers, response->header_count) &&
           given != NULL && strcmp(given, answer) == 0 &&
           http_response_header(response, "Sec-WebSocket-Extensions") == NULL;
}
