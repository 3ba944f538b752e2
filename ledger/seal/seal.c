#include "ledger/seal/seal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/result.h"
#include "ledger/seal/key.h"

struct hash hash_of_text(const char *text)
{
    struct hash hash = {""};
    if (text != NULL) {
        digest_of(text, strlen(text), hash.hex);
    }
    return hash;
}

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

enum signature_status document_verify(json_t *document, const struct keyring *ring)
{
    char *text = signed_text(document);
    enum signature_status status =
        keyring_verify(ring, json_string_value(json_object_get(document, "key_id")), text,
                       json_string_value(json_object_get(document, "signature")));
    free(text);
    return status;
}

json_t *document_load(const char *path, const char *type, struct pg_error *error)
{
    char *text = text_file_load(path, error);
    if (text == NULL) {
        return NULL;
    }
    /* With a key given twice, a reader could be shown another value than the one verified. */
    json_error_t parse_error;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &parse_error);
    free(text);
    if (document == NULL) {
        pg_error_set(error, "%s is not JSON: line %d: %s", path, parse_error.line,
                     parse_error.text);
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

enum {
    LINK_SIZE = 512
};

struct seal seal_read(const PGresult *rows, int row)
{
    return (struct seal){
        .seq = pg_int(rows, row, 0),
        .sealed_at = PQgetvalue(rows, row, 1),
        .transaction_id = PQgetvalue(rows, row, 2),
        .transaction_hash = PQgetvalue(rows, row, 3),
        .match_id = PQgetvalue(rows, row, 4),
        .match_hash = PQgetvalue(rows, row, 5),
        .hash = PQgetvalue(rows, row, 6),
        .key_id = PQgetvalue(rows, row, 7),
        .signature = PQgetvalue(rows, row, 8),
        .currency = PQgetvalue(rows, row, 9),
        .sandbox = pg_bool(rows, row, 10),
    };
}

struct hash seal_link(const char *previous_hash, const struct seal *seal)
{
    /* No true entry comes near the size, so one that is cut short matches none. */
    char text[LINK_SIZE];
    (void)snprintf(text, sizeof text, "barricade.entry,1,%s,%" PRId64 ",%s,%s,%s,%s,%s",
                   previous_hash, seal->seq, seal->sealed_at, seal->transaction_id,
                   seal->transaction_hash, seal->match_id, seal->match_hash);
    return hash_of_text(text);
}

json_t *seal_head(const struct seal *seal)
{
    json_t *head = json_pack("{s:s, s:i, s:I, s:s, s:s, s:b}", "type", SEAL_HEAD_TYPE, "version",
                             DOCUMENT_VERSION, "entry", (json_int_t)seal->seq, "hash", seal->hash,
                             "sealed_at", seal->sealed_at, "sandbox", seal->sandbox);
    /* These refuse text that is not UTF-8, and the head then fails to verify. */
    json_object_set_new(head, "currency", json_string(seal->currency));
    if (seal->signature[0] != '\0') {
        json_object_set_new(head, "key_id", json_string(seal->key_id));
        json_object_set_new(head, "signature", json_string(seal->signature));
    }
    return head;
}

enum signature_status seal_verify(const struct seal *seal, const struct keyring *ring)
{
    json_t *head = seal_head(seal);
    enum signature_status status = document_verify(head, ring);
    json_decref(head);
    return status;
}

void seal_find_tip(struct pg_call call)
{
    pg_send(call, SEAL_TIP_SQL, NULL, 0);
}
