/* TLS, for either end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <openssl/bio.h>
#include <openssl/types.h>

#include "api/net/buffer.h"

/* What the TLS sessions of one server or client share: versions, ciphers, and a certificate or
 * the roots to trust. These calls read files, and so block. */

enum {
    TLS_ERROR_BYTES = 256
};

struct tls_context {
    SSL_CTX *ssl;       /* a session keeps the one that it began with */
    BIO_METHOD *method; /* made by the first session */
    char *cert_path;    /* these two at a server */
    char *key_path;
};

/* Returns NULL with the reason in `error`. */
struct tls_context *tls_context_for_server(const char *cert_path, const char *key_path,
                                           char error[TLS_ERROR_BYTES]);

/* Reads a server's files again. On false nothing has changed. */
bool tls_context_reload(struct tls_context *context, char error[TLS_ERROR_BYTES]);

/* Trusts the system's roots, or those that SSL_CERT_FILE and SSL_CERT_DIR name. */
struct tls_context *tls_context_for_client(void);

/* After its last session. Accepts NULL. */
void tls_context_free(struct tls_context *context);

/* One TLS session, for either end. It does no I/O: the caller brings the bytes that arrive, and
 * sends those that it leaves in tls_output. */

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
