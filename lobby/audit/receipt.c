#include "lobby/audit/receipt.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/seal/seal.h"
#include "ledger/seal/seal_document.h"
#include "lobby/audit/receipt_rows.h"
#include "lobby/audit/transcript.h"

/* The match's entry, and those after it up to the head that vouches for them. */
/* clang-format off */
static const char FIND[] =
    "select " SEAL_COLUMNS_SQL ", g.status = 'ended',"
    "       (select encode(hash, 'hex') from seals where seq = own.seq - 1),"
    "       case when s.seq = own.seq then " TRANSCRIPT_SQL("g.id") " end,"
    "       case when s.seq = own.seq then " SEAL_TRANSACTION_SQL("own.transaction_id") " end,"
    "       case when s.seq = own.seq then to_json(array("
    "           select case when p.id < 0 then display_name(p.id)"
    "                       else (select username from players where id = p.id) end"
    "           from unnest(g.players) with ordinality p (id, seat) order by p.seat)) end"
    " from matches g"
    " left join seals own on own.match_id = g.id"
    " left join lateral ("
    "     select * from seals where seq between own.seq and coalesce(("
    "         select seq from seals where seq between own.seq and own.seq + $3"
    "            and signature is not null order by seq limit 1), own.seq)) s on true"
    " where g.id = $1 and ($2::bigint = 0 or $2 = any (g.players))"
    " order by s.seq";
/* clang-format on */

enum column {
    COLUMN_ENDED = SEAL_COLUMNS,
    COLUMN_PREVIOUS_HASH,
    COLUMN_TRANSCRIPT,
    COLUMN_SETTLEMENT,
    COLUMN_USERNAMES,
};

void receipt_find(struct pg_call call, int64_t match_id, int64_t player_id)
{
    PG_SEND(call, FIND, PG_INT(match_id), PG_INT(player_id), PG_INT(SEAL_BATCH_MAX));
}

static bool leads_to_trusted_head(const PGresult *rows, const struct keyring *keys)
{
    const char *previous = pg_text(rows, 0, COLUMN_PREVIOUS_HASH);
    struct seal seal = {.hash = previous != NULL ? previous : SEAL_GENESIS};
    for (int row = 0; row < PQntuples(rows); row++) {
        previous = seal.hash;
        seal = seal_read(rows, row);
        if (strcmp(seal_link(previous, &seal).hex, seal.hash) != 0) {
            return false;
        }
    }
    return seal_verify(&seal, keys) == KEY_VALID;
}

static json_t *result_json(const struct match *match)
{
    const struct result *result = match_result(match);
    struct settlement settlement = match_settlement(match, result);
    json_t *winners = json_array();
    json_t *payouts = json_array();
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (result->winners & 1U << seat) {
            json_array_append_new(winners,
                                  json_sprintf("p_%" PRId64, match->roster.seats[seat].id));
        }
        json_array_append_new(payouts, json_integer(settlement.payouts[seat]));
    }
    return json_pack("{s:s, s:s, s:o, s:I, s:I, s:o}", "outcome", outcome_name(result->outcome),
                     "reason", reason_name(result->reason), "winners", winners, "pot",
                     (json_int_t)settlement.pot, "fee", (json_int_t)settlement.fee, "payouts",
                     payouts);
}

static json_t *draft(const PGresult *rows, const struct match *match)
{
    struct seal seal = seal_read(rows, 0);
    const char *settlement = pg_text(rows, 0, COLUMN_SETTLEMENT);
    return json_pack(
        "{s:s, s:i, s:s, s:b, s:o, s:o, s:o, s:o?, s:{s:I, s:s, s:s, s:s, s:s?}}", "type",
        RECEIPT_TYPE, "version", DOCUMENT_VERSION, "currency", seal.currency, "sandbox",
        seal.sandbox, "usernames", json_loads(pg_text(rows, 0, COLUMN_USERNAMES), 0, NULL),
        "result", result_json(match), "match",
        receipt_rows_read(RECORD_MATCH, pg_text(rows, 0, COLUMN_TRANSCRIPT)), "transaction",
        settlement != NULL ? receipt_rows_read(RECORD_TRANSACTION, settlement) : NULL, "seal",
        "entry", (json_int_t)seal.seq, "hash", seal.hash, "sealed_at", seal.sealed_at, "match_hash",
        seal.match_hash, "transaction_hash", settlement != NULL ? seal.transaction_hash : NULL);
}

static bool is_as_sealed(const PGresult *rows, const struct keyring *keys)
{
    struct seal seal = seal_read(rows, 0);
    struct hash match = hash_of_text(pg_text(rows, 0, COLUMN_TRANSCRIPT));
    struct hash transaction = hash_of_text(pg_text(rows, 0, COLUMN_SETTLEMENT));
    return strcmp(match.hex, seal.match_hash) == 0 &&
           strcmp(transaction.hex, seal.transaction_hash) == 0 && leads_to_trusted_head(rows, keys);
}

static enum receipt_refusal refusal_of(const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        return RECEIPT_NO_MATCH;
    }
    if (!PQgetisnull(rows, 0, COLUMN_TRANSCRIPT)) {
        return RECEIPT_UNSOUND;
    }
    return pg_bool(rows, 0, COLUMN_ENDED) ? RECEIPT_NOT_SEALED : RECEIPT_NOT_ENDED;
}

json_t *receipt_issue(const PGresult *rows, const struct keyring *keys,
                      enum receipt_refusal *refusal)
{
    *refusal = refusal_of(rows);
    if (*refusal != RECEIPT_UNSOUND || !is_as_sealed(rows, keys)) {
        return NULL;
    }
    struct replay replay;
    bool replays = replay_run(&replay, pg_text(rows, 0, COLUMN_TRANSCRIPT),
                              pg_text(rows, 0, COLUMN_SETTLEMENT));
    json_t *receipt =
        replays && match_result(&replay.match) != NULL ? draft(rows, &replay.match) : NULL;
    match_free(&replay.match);
    if (receipt != NULL) {
        document_sign(receipt, keys);
    }
    return receipt;
}

/* NULL if there is none. */
static const char *disagreement(const json_t *receipt, const struct match *match,
                                const char *transcript, const char *settlement)
{
    const json_t *seal = json_object_get(receipt, "seal");
    if (strcmp(hash_of_text(transcript).hex, document_text(seal, "match_hash")) != 0 ||
        strcmp(hash_of_text(settlement).hex, document_text(seal, "transaction_hash")) != 0) {
        return "it differs from what its seal was made for";
    }
    if (match_result(match) == NULL) {
        return "the match has not ended";
    }
    json_t *result = result_json(match);
    bool same = json_equal(result, json_object_get(receipt, "result"));
    json_decref(result);
    return same ? NULL : "its result is not the one that its events give";
}

bool receipt_replay(const json_t *receipt, struct replay *replay)
{
    const json_t *transaction = json_object_get(receipt, "transaction");
    char *transcript = receipt_rows_write(RECORD_MATCH, json_object_get(receipt, "match"));
    char *settlement =
        json_is_object(transaction) ? receipt_rows_write(RECORD_TRANSACTION, transaction) : NULL;

    bool sound = replay_run(replay, transcript, settlement);
    const char *flaw = sound ? disagreement(receipt, &replay->match, transcript, settlement) : NULL;
    if (flaw != NULL) {
        (void)snprintf(replay->flaw, sizeof replay->flaw, "%s", flaw);
    }
    free(transcript);
    free(settlement);
    return sound && flaw == NULL;
}
