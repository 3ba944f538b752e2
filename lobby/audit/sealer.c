#include "lobby/audit/sealer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ledger/seal/seal.h"
#include "lobby/audit/transcript.h"

static const char CLAIM[] =
    "select case when exists (select from seal_queue) then claim_job('seal') else false end";

/* The tip, and the hash that the chain has where this node saw it end. */
static const char TIP[] =
    "select " SEAL_COLUMNS_SQL ", (select encode(hash, 'hex') from seals where seq = $1)"
    " from seals s order by s.seq desc limit 1";

/* What is sealed already stays in the queue, where the audit finds it. */
/* clang-format off */
static const char BATCH[] =
    "select q.id, q.transaction_id, " SEAL_TRANSACTION_SQL("q.transaction_id") ","
    "       q.match_id, " TRANSCRIPT_SQL("q.match_id") ","
    "       (select currency from installation), (select sandbox from installation)"
    " from seal_queue q"
    " where (select true from seals s where s.transaction_id = q.transaction_id) is null"
    "   and (select true from seals s where s.match_id = q.match_id) is null"
    " order by q.id limit $1";
/* clang-format on */

static const char APPEND[] = "select append_seals($1, $2)";

static void read_tip(struct sealer *sealer);

/* The pool logs a failure, and the next round makes up for it. */
static bool continue_if(struct sealer *sealer, bool condition)
{
    sealer->busy = condition;
    return condition;
}

static void on_appended(void *context, const struct pg_reply *reply)
{
    struct sealer *sealer = context;
    bool appended = reply->status == PG_OK && pg_bool(reply->rows, 0, 0);
    if (appended) {
        sealer->tip_seq = sealer->sent_seq;
        sealer->tip_hash = sealer->sent_hash;
    }
    if (continue_if(sealer, appended && sealer->more)) {
        read_tip(sealer);
    }
}

/* By this node's clock, since the database's is not ours to vouch for. */
static void write_now(char text[TIMESTAMP_SIZE])
{
    struct timespec now;
    struct tm day;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, TIMESTAMP_SIZE, "%FT%T", gmtime_r(&now.tv_sec, &day));
    (void)snprintf(text + length, TIMESTAMP_SIZE - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

static const char *unless_empty(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void sign_entry(json_t *entry, const struct seal *seal, const struct keyring *keys)
{
    json_t *head = seal_head(seal);
    document_sign(head, keys);
    json_object_set(entry, "key_id", json_object_get(head, "key_id"));
    json_object_set(entry, "signature", json_object_get(head, "signature"));
    json_decref(head);
}

static json_t *next_entry(struct sealer *sealer, const PGresult *rows, int row, const char *now)
{
    struct hash transaction = hash_of_text(pg_text(rows, row, 2));
    struct hash match = hash_of_text(pg_text(rows, row, 4));
    struct seal seal = {
        .seq = ++sealer->sent_seq,
        .sealed_at = now,
        .transaction_id = PQgetvalue(rows, row, 1),
        .transaction_hash = transaction.hex,
        .match_id = PQgetvalue(rows, row, 3),
        .match_hash = match.hex,
        .hash = sealer->sent_hash.hex,
        .signature = "",
        .currency = PQgetvalue(rows, row, 5),
        .sandbox = pg_bool(rows, row, 6),
    };
    sealer->sent_hash = seal_link(sealer->sent_hash.hex, &seal);

    json_t *entry = json_pack(
        "{s:s, s:I, s:s, s:s*, s:s*, s:s*, s:s*, s:s}", "queue_id", pg_text(rows, row, 0), "seq",
        (json_int_t)seal.seq, "sealed_at", now, "transaction_id", unless_empty(seal.transaction_id),
        "transaction_hash", unless_empty(transaction.hex), "match_id", unless_empty(seal.match_id),
        "match_hash", unless_empty(match.hex), "hash", seal.hash);
    if (row == PQntuples(rows) - 1) {
        sign_entry(entry, &seal, sealer->keys);
    }
    return entry;
}

static void on_batch(void *context, const struct pg_reply *reply)
{
    struct sealer *sealer = context;
    if (!continue_if(sealer, reply->status == PG_OK && PQntuples(reply->rows) > 0)) {
        return;
    }
    sealer->more = PQntuples(reply->rows) == SEAL_BATCH_MAX;
    sealer->sent_seq = sealer->tip_seq;
    sealer->sent_hash = sealer->tip_seq > 0 ? sealer->tip_hash : (struct hash){SEAL_GENESIS};

    char now[TIMESTAMP_SIZE];
    write_now(now);
    json_t *batch = json_array();
    for (int row = 0; row < PQntuples(reply->rows); row++) {
        json_array_append_new(batch, next_entry(sealer, reply->rows, row, now));
    }
    char *text = json_dumps(batch, JSON_COMPACT);
    PG_SEND(((struct pg_call){sealer->pool, on_appended, sealer, PG_NODE}), APPEND,
            PG_INT(sealer->tip_seq), text);
    free(text);
    json_decref(batch);
}

/* Takes the chain's tip for its own, or else says why not. */
static void check_tip(struct sealer *sealer, const PGresult *rows, char why[SEALER_REFUSAL_SIZE])
{
    const char *held = PQntuples(rows) > 0 ? PQgetvalue(rows, 0, SEAL_COLUMNS) : "";
    if (strcmp(held, sealer->tip_hash.hex) != 0) {
        (void)snprintf(why, SEALER_REFUSAL_SIZE,
                       "the chain no longer holds entry %" PRId64 " with the hash %s",
                       sealer->tip_seq, sealer->tip_hash.hex);
        return;
    }
    if (PQntuples(rows) == 0) {
        return;
    }
    struct seal tip = seal_read(rows, 0);
    enum signature_status status = seal_verify(&tip, sealer->keys);
    if (status != SIGNATURE_VALID) {
        (void)snprintf(why, SEALER_REFUSAL_SIZE, "the chain's last entry, %" PRId64 ", %s", tip.seq,
                       signature_status_text(status));
        return;
    }
    sealer->tip_seq = tip.seq;
    (void)snprintf(sealer->tip_hash.hex, DIGEST_SIZE, "%s", tip.hash);
}

static void on_tip(void *context, const struct pg_reply *reply)
{
    struct sealer *sealer = context;
    if (!continue_if(sealer, reply->status == PG_OK)) {
        return;
    }
    char why[SEALER_REFUSAL_SIZE] = "";
    check_tip(sealer, reply->rows, why);
    if (why[0] != '\0' && strcmp(why, sealer->refusal) != 0) {
        sealer->on_refusal(sealer->context, why);
    }
    memcpy(sealer->refusal, why, sizeof why);
    if (continue_if(sealer, why[0] == '\0')) {
        PG_SEND(((struct pg_call){sealer->pool, on_batch, sealer, PG_NODE}), BATCH,
                PG_INT(SEAL_BATCH_MAX));
    }
}

static void read_tip(struct sealer *sealer)
{
    PG_SEND(((struct pg_call){sealer->pool, on_tip, sealer, PG_NODE}), TIP,
            PG_INT(sealer->tip_seq));
}

static void on_claimed(void *context, const struct pg_reply *reply)
{
    struct sealer *sealer = context;
    if (continue_if(sealer, reply->status == PG_OK && pg_bool(reply->rows, 0, 0))) {
        read_tip(sealer);
    }
}

void sealer_offer(struct sealer *sealer)
{
    if (!sealer->busy) {
        sealer->busy = true;
        pg_send((struct pg_call){sealer->pool, on_claimed, sealer, PG_NODE}, CLAIM, NULL, 0);
    }
}
