
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "api/net/buffer.h"
#include "api/net/tls.h"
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

/* OpenSSL reads and writes our own buffers, since its memory BIOs never shrink. It is shown only
 * whole records, so a peer that stalls inside one holds just the bytes that it sent, and a
 * server's session does not exist until the first record is in. */

struct tls {
    struct tls_context *context;
    SSL *ssl;
    struct buffer input;
    size_t whole_bytes; /* at the front of the input */
    size_t taken_bytes; /* of those, by OpenSSL during this call */
    struct buffer output;
    struct buffer failure;
    int control_messages;
    bool established;
    bool ended;
};

static enum tls_result fail(struct tls *tls, const char *what, const char *why)
{
    if (tls->failure.bytes == 0) {
        buffer_printf(&tls->failure, "%s: %s", what, why);
    }
    tls->established = false;
    return TLS_FAILED;
}

static int read_input(BIO *bio, char *data, size_t room, size_t *bytes)
{
    struct tls *tls = BIO_get_data(bio);
    size_t left = tls->failure.bytes > 0 ? 0 : tls->whole_bytes - tls->taken_bytes;
    *bytes = room < left ? room : left;
    BIO_clear_retry_flags(bio);
    if (*bytes == 0) {
        BIO_set_retry_read(bio);
        return 0;
    }
    memcpy(data, tls->input.data + tls->taken_bytes, *bytes);
    tls->taken_bytes += *bytes;
    return 1;
}

static int write_output(BIO *bio, const char *data, size_t bytes, size_t *written)
{
    struct tls *tls = BIO_get_data(bio);
    buffer_append(&tls->output, data, bytes);
    *written = bytes;
    return 1;
}

static long control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio;
    (void)number;
    (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

/* OpenSSL would decline renegotiations and derive new keys for as long as a peer cares to ask. */
static void on_message(int sent, int version, int type, const void *data, size_t bytes, SSL *ssl,
                       void *unused)
{
    (void)version;
    (void)unused;
    struct tls *tls = SSL_get_app_data(ssl);
    const uint8_t *message = data;
    if (sent && type == SSL3_RT_ALERT && bytes == 2 && message[1] == SSL_AD_NO_RENEGOTIATION) {
        fail(tls, "TLS failed", "the peer asked to renegotiate");
    } else if (!sent && type == SSL3_RT_HANDSHAKE && tls->established &&
               ++tls->control_messages > TLS_CONTROL_MESSAGES) {
        fail(tls, "TLS failed", "too many control messages");
    }
}

static BIO_METHOD *method_of(struct tls_context *context)
{
    if (context->method == NULL) {
        context->method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "buffers");
        if (context->method == NULL) {
            abort();
        }
        BIO_meth_set_read_ex(context->method, read_input);
        BIO_meth_set_write_ex(context->method, write_output);
        BIO_meth_set_ctrl(context->method, control);
    }
    return context->method;
}

static void begin_session(struct tls *tls)
{
    tls->ssl = SSL_new(tls->context->ssl);
    BIO *bio = BIO_new(method_of(tls->context));
    if (tls->ssl == NULL || bio == NULL || SSL_set_app_data(tls->ssl, tls) != 1) {
        abort();
    }
    BIO_set_data(bio, tls);
    BIO_set_init(bio, 1);
    SSL_set_bio(tls->ssl, bio, bio);
    SSL_set_msg_callback(tls->ssl, on_message);
}

struct tls *tls_accept(struct tls_context *context)
{
    struct tls *tls = memory_zeroed(1, sizeof *tls);
    tls->context = context;
    return tls;
}

struct tls *tls_connect(struct tls_context *context, const char *host)
{
    struct tls *tls = tls_accept(context);
    begin_session(tls);
    SSL_set_connect_state(tls->ssl);
    SSL_set_hostflags(tls->ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls->ssl), host) == 1;
    if (!is_address &&
        (SSL_set1_host(tls->ssl, host) != 1 || SSL_set_tlsext_host_name(tls->ssl, host) != 1)) {
        fail(tls, "TLS failed", "the host name cannot be checked");
    }
    return tls;
}

void tls_free(struct tls *tls)
{
    if (tls != NULL) {
        SSL_free(tls->ssl);
        buffer_release(&tls->input);
        buffer_release(&tls->output);
        buffer_release(&tls->failure);
        free(tls);
    }
}

static void find_whole_records(struct tls *tls)
{
    while (tls->input.bytes - tls->whole_bytes >= SSL3_RT_HEADER_LENGTH) {
        const uint8_t *header = (const uint8_t *)tls->input.data + tls->whole_bytes;
        size_t length = (size_t)header[3] << 8 | header[4];
        if (header[0] < SSL3_RT_CHANGE_CIPHER_SPEC || header[0] > SSL3_RT_APPLICATION_DATA ||
            length > SSL3_RT_MAX_ENCRYPTED_LENGTH) {
            fail(tls, "TLS failed", "the peer does not speak it");
            return;
        }
        if (tls->input.bytes - tls->whole_bytes < SSL3_RT_HEADER_LENGTH + length) {
            return;
        }
        tls->whole_bytes += SSL3_RT_HEADER_LENGTH + length;
    }
}

bool tls_receive(struct tls *tls, const char *data, size_t bytes)
{
    buffer_append(&tls->input, data, bytes);
    find_whole_records(tls);
    return tls->whole_bytes > 0 || tls->failure.bytes > 0 ||
           (tls->ssl != NULL && SSL_in_before(tls->ssl));
}

/* Ends a call into OpenSSL that returned `status`. */
static enum tls_result conclude(struct tls *tls, int status)
{
    int error = SSL_get_error(tls->ssl, status);
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    buffer_consume(&tls->input, tls->taken_bytes);
    tls->whole_bytes -= tls->taken_bytes;
    tls->taken_bytes = 0;

    if (tls->failure.bytes > 0) {
        return TLS_FAILED;
    }
    if (error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ) {
        return TLS_OK;
    }
    if (error == SSL_ERROR_ZERO_RETURN && tls->established) {
        return TLS_ENDED;
    }
    long verdict = SSL_get_verify_result(tls->ssl);
    if (verdict != X509_V_OK) {
        return fail(tls, "the certificate is not trusted", X509_verify_cert_error_string(verdict));
    }
    return fail(tls, "TLS failed", reason != NULL ? reason : "the peer broke it off");
}

/* OpenSSL would reserve all that a hello announces, up to 128 KiB, before any of it had come. */
static bool announces_modest_hello(const struct tls *tls)
{
    const uint8_t *record = (const uint8_t *)tls->input.data;
    if (record[0] != SSL3_RT_HANDSHAKE || (record[3] << 8 | record[4]) < SSL3_HM_HEADER_LENGTH) {
        return false;
    }
    const uint8_t *hello = record + SSL3_RT_HEADER_LENGTH;
    return (hello[1] << 16 | hello[2] << 8 | hello[3]) <= TLS_HELLO_BYTES;
}

enum tls_result tls_shake(struct tls *tls)
{
    if (tls->failure.bytes > 0) {
        return TLS_FAILED;
    }
    if (tls->ssl == NULL) {
        assert(tls->whole_bytes > 0);
        if (!announces_modest_hello(tls)) {
            return fail(tls, "TLS failed", "the first record is not a usable hello");
        }
        begin_session(tls);
        SSL_set_accept_state(tls->ssl);
    }
    ERR_clear_error();
    int status = SSL_do_handshake(tls->ssl);
    tls->established = status == 1;
    return conclude(tls, status);
}

bool tls_is_established(const struct tls *tls)
{
    return tls->established;
}

enum tls_result tls_decrypt(struct tls *tls, struct buffer *plain)
{
    if (!tls->established) {
        return TLS_FAILED;
    }
    tls->control_messages = 0;
    char record[SSL3_RT_MAX_PLAIN_LENGTH];
    int status = 1;
    ERR_clear_error();
    while (status > 0 && tls->taken_bytes < tls->whole_bytes) {
        status = SSL_read(tls->ssl, record, sizeof record);
        buffer_append(plain, record, status > 0 ? (size_t)status : 0);
    }
    return conclude(tls, status);
}

void tls_encrypt(struct tls *tls, struct buffer *plain)
{
    if (!tls->established || plain->bytes == 0) {
        return;
    }
    size_t written;
    ERR_clear_error();
    int status = SSL_write_ex(tls->ssl, plain->data, plain->bytes, &written);
    if (status != 1) {
        conclude(tls, status);
        fail(tls, "TLS failed", "the peer left a message unfinished");
    }
    buffer_release(plain);
}

void tls_end(struct tls *tls)
{
    if (tls->established && !tls->ended) {
        tls->ended = true;
        ERR_clear_error();
        SSL_shutdown(tls->ssl);
        ERR_clear_error();
    }
}

struct buffer *tls_output(struct tls *tls)
{
    return &tls->output;
}

const char *tls_failure(const struct tls *tls)
{
    return tls->failure.data;
}
