/* One TLS session, for either end. It does no I/O: the caller brings the bytes that arrive, and
 * sends those that it leaves in tls_output. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "api/net/buffer.h"

enum {
    TLS_HELLO_BYTES = 16 * 1024, /* a client's first message */
    TLS_CONTROL_MESSAGES = 16,   /* key updates and tickets in one tls_decrypt */
};

enum tls_result {
    TLS_OK,     /* nothing more can be done until more arrives */
    TLS_ENDED,  /* the peer has sent close_notify */
    TLS_FAILED, /* from here on, only the output and the failure may be read */
};

struct tls;
struct tls_context;

struct tls *tls_accept(struct tls_context *context);
/* `host` is the name or IP address that the server's certificate must be for. */
struct tls *tls_connect(struct tls_context *context, const char *host);
/* Accepts NULL. */
void tls_free(struct tls *tls);

/* Copies bytes from the peer, and returns whether there is now work for tls_shake or tls_decrypt.
 * A client has work before anything arrives. */
bool tls_receive(struct tls *tls, const char *data, size_t bytes);

/* Takes the handshake as far as it can go. This is the call that costs CPU. */
enum tls_result tls_shake(struct tls *tls);
bool tls_is_established(const struct tls *tls);

/* Once established. Appends all that can be read, which may be something whatever the result. */
enum tls_result tls_decrypt(struct tls *tls, struct buffer *plain);

/* Both do nothing unless established. One empties `plain`, the other says close_notify once. */
void tls_encrypt(struct tls *tls, struct buffer *plain);
void tls_end(struct tls *tls);

struct buffer *tls_output(struct tls *tls);

/* Why the session failed, or NULL. */
const char *tls_failure(const struct tls *tls);
