#include "api/net/tls/tls_context.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/net/buffer.h"
#include "engine/base/memory.h"

static const unsigned char protocols[] = "\x08http/1.1";

/* For TLS 1.2. Those of 1.3 are all of this kind. */
static const char ciphers[] = "ECDHE+AESGCM:ECDHE+CHACHA20";

/* The client picks the group, so a server offers only the cheap ones, which every client has. */
static const char server_groups[] = "X25519:P-256";

static SSL_CTX *new_ssl(const SSL_METHOD *method)
{
    SSL_CTX *ssl = SSL_CTX_new(method);
    if (ssl == NULL || SSL_CTX_set_min_proto_version(ssl, TLS1_2_VERSION) != 1 ||
        SSL_CTX_set_cipher_list(ssl, ciphers) != 1) {
        abort();
    }
    SSL_CTX_set_options(ssl, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
    SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS);
    /* Clients resume by ticket, which costs the server no memory. */
    SSL_CTX_set_session_cache_mode(ssl, SSL_SESS_CACHE_OFF);
    return ssl;
}

static int choose_protocol(SSL *ssl, const unsigned char **chosen, unsigned char *chosen_bytes,
                           const unsigned char *offered, unsigned int offered_bytes, void *unused)
{
    (void)ssl;
    (void)unused;
    int result = SSL_select_next_proto((unsigned char **)chosen, chosen_bytes, protocols,
                                       sizeof protocols - 1, offered, offered_bytes);
    return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

/* Without this, OpenSSL would ask at the terminal. The signature is OpenSSL's. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static int refuse_passphrase(char *passphrase, int bytes, int writing, void *asked)
{
    (void)passphrase;
    (void)bytes;
    (void)writing;
    if (asked != NULL) {
        *(bool *)asked = true;
    }
    return -1;
}

/* This and the next return NULL, or what is wrong with the file. */
static const char *use_chain(SSL_CTX *ssl, const char *path)
{
    if (SSL_CTX_use_certificate_chain_file(ssl, path) == 1) {
        return NULL;
    }
    unsigned long error = ERR_peek_error();
    if (ERR_SYSTEM_ERROR(error)) {
        return strerror(ERR_GET_REASON(error));
    }
    const char *reason = ERR_GET_LIB(error) == ERR_LIB_SSL ? ERR_reason_error_string(error) : NULL;
    return reason != NULL ? reason : "it is not a chain of PEM certificates";
}

static const char *use_key(SSL_CTX *ssl, const char *path)
{
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return strerror(errno);
    }
    bool encrypted = false;
    EVP_PKEY *key = PEM_read_PrivateKey(file, NULL, refuse_passphrase, &encrypted);
    fclose(file);
    if (key == NULL) {
        return encrypted ? "it is encrypted; give one without a passphrase"
                         : "it is not a PEM private key";
    }
    bool matches = X509_check_private_key(SSL_CTX_get0_certificate(ssl), key) == 1 &&
                   SSL_CTX_use_PrivateKey(ssl, key) == 1;
    EVP_PKEY_free(key);
    return matches ? NULL : "it does not match the certificate";
}

static bool use_files(SSL_CTX *ssl, const struct tls_context *context, char error[TLS_ERROR_BYTES])
{
    const char *reason = use_chain(ssl, context->cert_path);
    if (reason != NULL) {
        snprintf(error, TLS_ERROR_BYTES, "cannot use the TLS certificate %.160s: %s",
                 context->cert_path, reason);
        return false;
    }
    reason = use_key(ssl, context->key_path);
    if (reason != NULL) {
        snprintf(error, TLS_ERROR_BYTES, "cannot use the TLS key %.160s: %s", context->key_path,
                 reason);
    }
    return reason == NULL;
}

bool tls_context_reload(struct tls_context *context, char error[TLS_ERROR_BYTES])
{
    SSL_CTX *ssl = new_ssl(TLS_server_method());
    if (SSL_CTX_set1_groups_list(ssl, server_groups) != 1) {
        abort();
    }
    SSL_CTX_set_num_tickets(ssl, 1);
    SSL_CTX_set_alpn_select_cb(ssl, choose_protocol, NULL);
    SSL_CTX_set_default_passwd_cb(ssl, refuse_passphrase);
    ERR_clear_error();
    bool usable = use_files(ssl, context, error);
    ERR_clear_error();
    if (!usable) {
        SSL_CTX_free(ssl);
        return false;
    }
    SSL_CTX_free(context->ssl);
    context->ssl = ssl;
    return true;
}

static char *copy_path(const char *path)
{
    size_t bytes = strlen(path) + 1;
    return memcpy(memory_zeroed(1, bytes), path, bytes);
}

struct tls_context *tls_context_for_server(const char *cert_path, const char *key_path,
                                           char error[TLS_ERROR_BYTES])
{
    if (cert_path == NULL || key_path == NULL) {
        snprintf(error, TLS_ERROR_BYTES, "TLS needs both a certificate and a key");
        return NULL;
    }
    struct tls_context *context = memory_zeroed(1, sizeof *context);
    context->cert_path = copy_path(cert_path);
    context->key_path = copy_path(key_path);
    if (!tls_context_reload(context, error)) {
        tls_context_free(context);
        return NULL;
    }
    return context;
}

struct tls_context *tls_context_for_client(void)
{
    struct tls_context *context = memory_zeroed(1, sizeof *context);
    context->ssl = new_ssl(TLS_client_method());
    SSL_CTX_set_verify(context->ssl, SSL_VERIFY_PEER, NULL);
    /* Missing roots are no error here: each handshake then fails, and says why. */
    if (SSL_CTX_set_default_verify_paths(context->ssl) != 1 ||
        SSL_CTX_set_alpn_protos(context->ssl, protocols, sizeof protocols - 1) != 0) {
        abort();
    }
    return context;
}

void tls_context_free(struct tls_context *context)
{
    if (context != NULL) {
        SSL_CTX_free(context->ssl);
        BIO_meth_free(context->method);
        free(context->cert_path);
        free(context->key_path);
        free(context);
    }
}
