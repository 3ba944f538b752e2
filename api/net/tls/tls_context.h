/* What the TLS sessions of one server or client share: versions, ciphers, and a certificate or
 * the roots to trust. These calls read files, and so block. */
#pragma once

#include <openssl/bio.h>
#include <openssl/types.h>
#include <stdbool.h>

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
