/* The chain's entries and heads, in version 1 of the encoding that docs/ledger.md sets out.
 *
 * A record is the text of some rows. The SQL that builds it is ours and calls nothing that is
 * stored in the database, and every hash is computed here. Whatever would change the hash of an
 * existing record is a new version.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "engine/base/digest.h"
#include "ledger/pg/call.h"
#include "ledger/seal/key.h"

/* SHA-256, as the lower-case hex in which the chain writes it. */

struct hash {
    char hex[DIGEST_SIZE];
};

/* NULL gives an empty hash, for something that is not there. */
struct hash hash_of_text(const char *text);

/* Signed JSON objects: heads and receipts. The signature covers every other member, written
 * compactly with sorted keys, so layout and order do not matter and all content does. */

enum {
    DOCUMENT_VERSION = 1
};

/* Adds `key_id` and `signature`. */
void document_sign(json_t *document, const struct keyring *ring);

enum signature_status document_verify(json_t *document, const struct keyring *ring);

/* Reads a document whose `type` is `type`, for json_decref, or returns NULL. Verifies nothing. */
json_t *document_load(const char *path, const char *type, struct pg_error *error);

/* "" if the member is not a string. */
const char *document_text(const json_t *object, const char *name);

#define SEAL_HEAD_TYPE "barricade.head"

/* What comes before the first entry. */
#define SEAL_GENESIS "0000000000000000000000000000000000000000000000000000000000000000"

#define SEAL_TRANSACTION_FIELDS                                                           \
    "t.id, t.kind, t.key, t.pot_id, to_json(t.posted_at) #>> '{}', t.reference, t.memo, " \
    "t.corrects"

/* The record of the transaction with this id, or NULL. A date of its own is one more field. */
#define SEAL_TRANSACTION_SQL(id)                                                            \
    "(select case when t.dated_on is null then row(" SEAL_TRANSACTION_FIELDS ")::text"      \
    "        else row(" SEAL_TRANSACTION_FIELDS ", to_json(t.dated_on) #>> '{}')::text end" \
    " || E'\\n' || array_to_string(array("                                                  \
    "     select row(x.line, x.debit_kind, x.debit_id, x.credit_kind, x.credit_id,"         \
    "                x.amount)::text"                                                       \
    "     from transfers x where x.transaction_id = t.id order by x.line), E'\\n')"         \
    " from transactions t where t.id = " id ")"

/* The first columns of a query over `seals s`, for seal_read. */
#define SEAL_COLUMNS_SQL                                                                  \
    "s.seq, to_char(s.sealed_at, 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"'), s.transaction_id," \
    "encode(s.transaction_hash, 'hex'), s.match_id, encode(s.match_hash, 'hex'),"         \
    "encode(s.hash, 'hex'), s.key_id, encode(s.signature, 'hex'),"                        \
    "(select currency from installation), (select sandbox from installation)"

#define SEAL_TIP_SQL "select " SEAL_COLUMNS_SQL " from seals s order by s.seq desc limit 1"

enum {
    SEAL_COLUMNS = 11,
    SEAL_BATCH_MAX = 128,
};

/* One entry. It borrows its strings, and "" stands for what it does not have. */
struct seal {
    int64_t seq;
    const char *sealed_at;
    const char *transaction_id;
    const char *transaction_hash;
    const char *match_id;
    const char *match_hash;
    const char *hash;
    const char *key_id;
    const char *signature;
    const char *currency; /* these two are the installation's, which a head vouches for too */
    bool sandbox;
};

struct seal seal_read(const PGresult *rows, int row);

/* What the entry's hash must be. */
struct hash seal_link(const char *previous_hash, const struct seal *seal);

/* The entry as a document, with its signature if it has one. For json_decref. */
json_t *seal_head(const struct seal *seal);

enum signature_status seal_verify(const struct seal *seal, const struct keyring *ring);

/* Gives the last entry, if there is one, for seal_read. */
void seal_find_tip(struct pg_call call);
