#include "ledger/seal/key.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/pg/result.h"

char *text_file_load(const char *path, struct pg_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = memory_zeroed(1, TEXT_FILE_MAX_BYTES + 1);
    size_t length = fread(bytes, 1, TEXT_FILE_MAX_BYTES + 1, file);
    char *text = NULL;
    if (ferror(file)) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    } else if (length > TEXT_FILE_MAX_BYTES) {
        pg_error_set(error, "%s is over %d bytes long", path, TEXT_FILE_MAX_BYTES);
    } else if (strlen(bytes) != length || !text_is_utf8(bytes, length)) {
        pg_error_set(error, "%s is not UTF-8 text; save it as UTF-8", path);
    } else {
        text = memory_copy_text(text_skip_byte_order_mark(bytes));
    }
    (void)fclose(file);
    explicit_bzero(bytes, length);
    free(bytes);
    return text;
}

enum {
    PUBLIC_BYTES = 32,
    SIGNATURE_BYTES = 64,
};

static void must(bool done)
{
    if (!done) {
        abort();
    }
}

static bool write_new_key(int fd)
{
    EVP_PKEY *pair = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    BIO *out = BIO_new_fd(fd, BIO_NOCLOSE);
    must(pair != NULL && out != NULL);
    bool written = PEM_write_bio_PrivateKey(out, pair, NULL, NULL, 0, NULL, NULL) == 1;
    BIO_free(out);
    EVP_PKEY_free(pair);
    return written && fsync(fd) == 0;
}

bool key_generate(const char *path, struct pg_error *error)
{
    /* Under another name until it is whole, so that a crash leaves no half of a key. */
    char *draft = memory_printf("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    bool made = fd >= 0 && write_new_key(fd) && link(draft, path) == 0;
    if (!made) {
        pg_error_set(error, "cannot write a new key to %s: %s", path, strerror(errno));
    }
    if (fd >= 0) {
        close(fd);
        unlink(draft);
    }
    free(draft);
    return made;
}

char *key_public_pem(const struct key *key)
{
    BIO *out = BIO_new(BIO_s_mem());
    must(out != NULL && PEM_write_bio_PUBKEY(out, key->pair) == 1);
    char *bytes = NULL;
    long length = BIO_get_mem_data(out, &bytes);
    char *pem = memory_printf("%.*s", (int)length, bytes);
    BIO_free(out);
    return pem;
}

static const struct key *find_key(const struct keyring *ring, const char *id)
{
    for (int i = 0; i < ring->count; i++) {
        if (strcmp(ring->keys[i].id, id) == 0) {
            return &ring->keys[i];
        }
    }
    return NULL;
}

/* Takes `pair`. False if it is of another kind, or the ring is full. */
static bool add_key(struct keyring *ring, EVP_PKEY *pair)
{
    if (pair == NULL || !EVP_PKEY_is_a(pair, "ED25519") || ring->count == KEYRING_MAX) {
        EVP_PKEY_free(pair);
        return false;
    }
    unsigned char raw[PUBLIC_BYTES];
    size_t length = sizeof raw;
    must(EVP_PKEY_get_raw_public_key(pair, raw, &length) == 1);
    struct key key = {.pair = pair};
    char digest[DIGEST_SIZE];
    digest_of(raw, length, digest);
    memcpy(key.id, digest, KEY_ID_SIZE - 1);

    if (find_key(ring, key.id) != NULL) {
        EVP_PKEY_free(pair);
    } else {
        ring->keys[ring->count++] = key;
    }
    return true;
}

static bool read_signing_key(struct keyring *ring, BIO *in)
{
    /* With a passphrase given, even an empty one, OpenSSL does not prompt for it. */
    char no_passphrase[] = "";
    ring->signs = add_key(ring, PEM_read_bio_PrivateKey(in, NULL, NULL, no_passphrase));
    return ring->signs;
}

static bool read_public_keys(struct keyring *ring, BIO *in)
{
    int count = 0;
    unsigned char *der = NULL;
    long length = 0;
    for (; PEM_bytes_read_bio(&der, &length, NULL, PEM_STRING_PUBLIC, in, NULL, NULL); count++) {
        EVP_PKEY *pair = d2i_PUBKEY(NULL, &(const unsigned char *){der}, length);
        OPENSSL_free(der);
        if (!add_key(ring, pair)) {
            return false;
        }
    }
    return count > 0 && ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
}

static bool read_keys(struct keyring *ring, const char *path,
                      bool (*read)(struct keyring *ring, BIO *in), const char *wanted,
                      struct pg_error *error)
{
    char *text = text_file_load(path, error);
    if (text == NULL) {
        return false;
    }
    BIO *in = BIO_new_mem_buf(text, -1);
    must(in != NULL);
    bool ok = read(ring, in);
    if (!ok) {
        pg_error_set(error, "%s must hold %s", path, wanted);
    }
    ERR_clear_error();
    BIO_free(in);
    OPENSSL_cleanse(text, strlen(text));
    free(text);
    return ok;
}

bool keyring_load(struct keyring *ring, const char *signing_path, const char *public_path,
                  struct pg_error *error)
{
    *ring = (struct keyring){0};
    return (signing_path == NULL ||
            read_keys(ring, signing_path, read_signing_key,
                      "an unencrypted Ed25519 private key, as `barricade key generate` writes it",
                      error)) &&
           (public_path == NULL ||
            read_keys(ring, public_path, read_public_keys,
                      "1 to 63 Ed25519 public keys, as `barricade key public` prints them", error));
}

void keyring_free(struct keyring *ring)
{
    for (int i = 0; i < ring->count; i++) {
        EVP_PKEY_free(ring->keys[i].pair);
    }
    *ring = (struct keyring){0};
}

void keyring_sign(const struct keyring *ring, const char *message,
                  char signature[KEY_SIGNATURE_SIZE])
{
    assert(ring->signs);
    unsigned char raw[SIGNATURE_BYTES];
    size_t length = sizeof raw;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    must(context != NULL && EVP_DigestSignInit(context, NULL, NULL, NULL, ring->keys[0].pair) == 1);
    must(EVP_DigestSign(context, raw, &length, (const unsigned char *)message, strlen(message)) ==
         1);
    EVP_MD_CTX_free(context);
    hex_write(signature, raw, length);
}

enum signature_status keyring_verify(const struct keyring *ring, const char *key_id,
                                     const char *message, const char *signature)
{
    if (key_id == NULL || signature == NULL) {
        return SIGNATURE_MISSING;
    }
    const struct key *key = find_key(ring, key_id);
    if (key == NULL) {
        return SIGNATURE_UNKNOWN_KEY;
    }
    unsigned char raw[SIGNATURE_BYTES];
    if (!hex_read(signature, raw, sizeof raw)) {
        return SIGNATURE_FORGED;
    }
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    must(context != NULL && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key->pair) == 1);
    int valid =
        EVP_DigestVerify(context, raw, sizeof raw, (const unsigned char *)message, strlen(message));
    EVP_MD_CTX_free(context);
    ERR_clear_error();
    return valid == 1 ? SIGNATURE_VALID : SIGNATURE_FORGED;
}

const char *signature_status_text(enum signature_status status)
{
    static const char *const TEXTS[] = {
        [SIGNATURE_VALID] = "is signed by a trusted key",
        [SIGNATURE_MISSING] = "is not signed",
        [SIGNATURE_UNKNOWN_KEY] = "is signed by a key that --public-key does not hold",
        [SIGNATURE_FORGED] =
            "does not match its signature, so some value in it was changed or respelled",
    };
    return TEXTS[status];
}
