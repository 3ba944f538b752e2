/* Ed25519 keys, read from PEM files. Nothing in the database is ever trusted as a key.
 * Ids and signatures are lower-case hex. */
#pragma once

#include <stdbool.h>

#include <openssl/types.h>

#include "ledger/pg/session.h"

enum {
    KEY_ID_SIZE = 17, /* the first 8 bytes of the SHA-256 of the raw public key */
    KEY_SIGNATURE_SIZE = 129,
    KEYRING_MAX = 64,
};

struct key {
    char id[KEY_ID_SIZE];
    EVP_PKEY *pair;
};

/* The keys that a process trusts. */
struct keyring {
    bool signs; /* with keys[0] */
    int count;
    struct key keys[KEYRING_MAX];
};

enum signature_status {
    SIGNATURE_VALID,
    SIGNATURE_MISSING,
    SIGNATURE_UNKNOWN_KEY, /* it names a key that is not in the ring */
    SIGNATURE_FORGED,
};

/* Writes a new private key that only its owner can read. Never replaces a file. */
bool key_generate(const char *path, struct pg_error *error);

/* The public half, for free(). */
char *key_public_pem(const struct key *key);

/* Either path may be NULL. The second file holds one or more public keys. Free the ring even if
 * this fails. */
bool keyring_load(struct keyring *ring, const char *signing_path, const char *public_path,
                  struct pg_error *error);
void keyring_free(struct keyring *ring);

void keyring_sign(const struct keyring *ring, const char *message,
                  char signature[KEY_SIGNATURE_SIZE]);

/* `key_id` and `signature` may be NULL, or anything at all. */
enum signature_status keyring_verify(const struct keyring *ring, const char *key_id,
                                     const char *message, const char *signature);

/* Completes "it ...". */
const char *signature_status_text(enum signature_status status);

enum {
    TEXT_FILE_MAX_BYTES = 4 * 1024 * 1024
};

/* Reads a key, head or receipt: the UTF-8 text without its byte order mark, for free(), or NULL. */
char *text_file_load(const char *path, struct pg_error *error);
