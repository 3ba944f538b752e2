#include "ledger/seal/seal.h"

#include <inttypes.h>
#include <stdio.h>

#include "ledger/seal/seal_document.h"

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

enum key_verdict seal_verify(const struct seal *seal, const struct keyring *ring)
{
    json_t *head = seal_head(seal);
    enum key_verdict verdict = document_verify(head, ring);
    json_decref(head);
    return verdict;
}

void seal_find_tip(struct pg_call call)
{
    pg_send(call, SEAL_TIP_SQL, NULL, 0);
}
