#include "ledger/seal/seal_document.h"

#include <stdlib.h>
#include <string.h>

#include "ledger/pg/failure.h"
#include "ledger/seal/seal_text.h"

static char *signed_text(json_t *document)
{
    json_t *rest = json_copy(document);
    json_object_del(rest, "signature");
    char *text = json_dumps(rest, JSON_COMPACT | JSON_SORT_KEYS);
    if (text == NULL) {
        abort();
    }
    json_decref(rest);
    return text;
}

void document_sign(json_t *document, const struct keyring *ring)
{
    json_object_set_new(document, "key_id", json_string(ring->keys[0].id));
    char *text = signed_text(document);
    char signature[KEY_SIGNATURE_SIZE];
    keyring_sign(ring, text, signature);
    json_object_set_new(document, "signature", json_string(signature));
    free(text);
}

enum key_verdict document_verify(json_t *document, const struct keyring *ring)
{
    char *text = signed_text(document);
    enum key_verdict verdict =
        keyring_verify(ring, json_string_value(json_object_get(document, "key_id")), text,
                       json_string_value(json_object_get(document, "signature")));
    free(text);
    return verdict;
}

json_t *document_load(const char *path, const char *type, struct pg_error *error)
{
    char *text = text_load(path, error);
    if (text == NULL) {
        return NULL;
    }
    /* With a key given twice, a reader could be shown another value than the one verified. */
    json_error_t flaw;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &flaw);
    free(text);
    if (document == NULL) {
        pg_error_set(error, "%s is not JSON: line %d: %s", path, flaw.line, flaw.text);
    } else if (strcmp(document_text(document, "type"), type) != 0) {
        pg_error_set(error, "%s is not an object whose \"type\" is \"%s\"", path, type);
    } else if (json_integer_value(json_object_get(document, "version")) != DOCUMENT_VERSION) {
        pg_error_set(error, "%s is not of version %d, which this program reads", path,
                     DOCUMENT_VERSION);
    } else {
        return document;
    }
    json_decref(document);
    return NULL;
}

const char *document_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text != NULL ? text : "";
}
