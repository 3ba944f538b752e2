/* Certificates for the tests, in a temporary folder: a root, an intermediate, and leaves. */
#pragma once

#include <openssl/types.h>

enum {
    CERTIFICATE_PATH_BYTES = 64
};

struct certificates {
    char folder[CERTIFICATE_PATH_BYTES / 2];
    char root[CERTIFICATE_PATH_BYTES];
    char chain[CERTIFICATE_PATH_BYTES]; /* a leaf, then the intermediate */
    char key[CERTIFICATE_PATH_BYTES];
    X509 *issuer;
    EVP_PKEY *issuer_key;
    long serial; /* of the last leaf */
};

/* Writes all three files, with a leaf for localhost and 127.0.0.1. */
struct certificates *certificates_new(void);

/* Replaces the chain and the key. `names` reads like "DNS:a,IP:127.0.0.1". With `days` below 0 the
 * leaf has expired. */
void certificates_issue(struct certificates *certificates, const char *names, int days);

/* Replaces the key, and frees `key`. `passphrase` may be NULL. */
void certificates_write_key(const struct certificates *certificates, EVP_PKEY *key,
                            const char *passphrase);

/* Removes the folder. Accepts NULL. */
void certificates_free(struct certificates *certificates);
