/* Signed JSON objects: heads and receipts. The signature covers every other member, written
 * compactly with sorted keys, so layout and order do not matter and all content does. */
#pragma once

#include <jansson.h>

#include "ledger/seal/key.h"

enum {
    DOCUMENT_VERSION = 1
};

/* Adds `key_id` and `signature`. */
void document_sign(json_t *document, const struct keyring *ring);

enum key_verdict document_verify(json_t *document, const struct keyring *ring);

/* Reads a document whose `type` is `type`, for json_decref, or returns NULL. Verifies nothing. */
json_t *document_load(const char *path, const char *type, struct pg_error *error);

/* "" if the member is not a string. */
const char *document_text(const json_t *object, const char *name);
