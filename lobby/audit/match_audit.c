#include "lobby/audit/match_audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/public_id.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/replay.h"
#include "lobby/audit/transcript.h"

/* Written by barricade_embed. */
extern const char *const match_checks_texts[];
extern const char *const chain_checks_texts[];

const char *audit_match_checks(void)
{
    return match_checks_texts[0];
}

const char *audit_chain_checks(void)
{
    return chain_checks_texts[0];
}

/* Unlike the other checks, these look each record up by its key. */
static const char BY_KEY[] = "set local enable_seqscan = off;"
                             "set local enable_bitmapscan = off;"
                             "set local enable_sort = off";

/* clang-format off */
static const char ENTRIES[] =
    "select " SEAL_COLUMNS_SQL ", " SEAL_TRANSACTION_SQL("s.transaction_id") ","
    "       " TRANSCRIPT_SQL("s.match_id")
    " from seals s order by s.seq";

static const char UNSEALED_MATCHES[] =
    "select u.id, u.closing, " SEAL_TRANSACTION_SQL("u.closing") ", " TRANSCRIPT_SQL("u.id")
    " from (select id, (select c.id from transactions c where key = 'close:' || g.id) as closing"
    "       from matches g where status in ('playing', 'ended')"
    "        and not exists (select from seals s where s.match_id = g.id)) u";
/* clang-format on */

static const char WAITS[] =
    "select count(*), date_part('epoch', now() - min(queued_at))::bigint,"
    "       (select transaction_id from seal_queue order by queued_at, id limit 1),"
    "       (select match_id from seal_queue order by queued_at, id limit 1),"
    "       (select greatest(0, max(date_part('epoch', s.sealed_at) - date_part('epoch', "
    "t.posted_at)))"
    "        from seals s join transactions t on t.id = s.transaction_id"
    "        where isfinite(s.sealed_at) and isfinite(t.posted_at))::bigint"
    " from seal_queue where isfinite(queued_at)";

struct subject {
    char text[ID_TEXT_SIZE];
};

struct chain_cursor {
    struct chain_verify *verify;
    int64_t tip_seq;
    enum signature_status tip_signature;
    int64_t seq;                   /* of the last entry read */
    struct subject first_unsigned; /* the entry after verify->signed_entries */
};

/* A finding names the transaction, or else the match. Either id may be "". */
static struct subject subject_of(const char *transaction_id, const char *match_id)
{
    struct subject subject = {"books"};
    if (transaction_id[0] != '\0') {
        (void)snprintf(subject.text, sizeof subject.text, "%c_%s", ID_TRANSACTION, transaction_id);
    } else if (match_id[0] != '\0') {
        (void)snprintf(subject.text, sizeof subject.text, "%c_%s", ID_MATCH, match_id);
    }
    return subject;
}

static void replay_match(struct chain_verify *verify, const char *match_id, const char *transcript,
                         const char *transaction_id, const char *settlement)
{
    struct replay replay;
    if (!replay_run(&replay, transcript, settlement)) {
        audit_report(verify->audit, "replay", subject_of(transaction_id, match_id).text,
                     "%c_%s does not replay: %s", ID_MATCH, match_id, replay.error);
    }
    match_free(&replay.match);
    verify->matches++;
}

static const char *change_to(const char *record)
{
    return record != NULL ? "changed" : "been deleted";
}

static void check_content(struct chain_verify *verify, const struct seal *seal, const char *subject,
                          const char *transaction, const char *transcript)
{
    if (strcmp(hash_of_text(transaction).hex, seal->transaction_hash) != 0) {
        audit_report(verify->audit, "seal", subject,
                     "the transaction has %s since it was sealed in entry %" PRId64,
                     change_to(transaction), seal->seq);
    }
    if (strcmp(hash_of_text(transcript).hex, seal->match_hash) != 0) {
        audit_report(verify->audit, "seal", subject,
                     "%c_%s has %s since it was sealed in entry %" PRId64, ID_MATCH, seal->match_id,
                     change_to(transcript), seal->seq);
    }
    if (transcript != NULL) {
        replay_match(verify, seal->match_id, transcript, seal->transaction_id, transaction);
    }
}

/* Against the stored hash before it, so that one change is one finding. */
static void check_link(struct chain_cursor *cursor, const struct seal *seal, const char *subject)
{
    struct chain_verify *verify = cursor->verify;
    if (seal->seq - 1 != cursor->seq) {
        audit_report(verify->audit, "chain", subject,
                     "the chain jumps from entry %" PRId64 " to entry %" PRId64, cursor->seq,
                     seal->seq);
    } else if (strcmp(seal_link(verify->tip_hash.hex, seal).hex, seal->hash) != 0) {
        audit_report(verify->audit, "chain", subject,
                     "entry %" PRId64 " does not follow from the one before", seal->seq);
    }
    (void)snprintf(verify->tip_hash.hex, DIGEST_SIZE, "%s", seal->hash);
}

/* A good signature on the tip covers the whole chain. Only without one do the earlier heads matter,
 * to show how far back the doubt goes. */
static void check_signature(struct chain_cursor *cursor, const struct seal *seal,
                            struct subject subject)
{
    struct chain_verify *verify = cursor->verify;
    if (verify->signed_entries == cursor->seq) {
        cursor->first_unsigned = subject;
    }
    if (cursor->tip_signature == SIGNATURE_VALID ||
        (verify->keys->count > 0 && seal->signature[0] != '\0' &&
         seal_verify(seal, verify->keys) == SIGNATURE_VALID)) {
        verify->signed_entries = seal->seq;
    }
}

static int64_t saved_seq(const struct chain_verify *verify)
{
    return json_integer_value(json_object_get(verify->saved_head, "entry"));
}

static bool is_saved_head(const struct chain_verify *verify, const struct seal *seal)
{
    return seal->seq == saved_seq(verify) &&
           strcmp(seal->hash, document_text(verify->saved_head, "hash")) == 0 &&
           strcmp(seal->currency, document_text(verify->saved_head, "currency")) == 0 &&
           seal->sandbox == json_is_true(json_object_get(verify->saved_head, "sandbox"));
}

static void visit_entry(void *context, const PGresult *rows, int row)
{
    struct chain_cursor *cursor = context;
    struct chain_verify *verify = cursor->verify;
    struct seal seal = seal_read(rows, row);
    struct subject subject = subject_of(seal.transaction_id, seal.match_id);

    check_link(cursor, &seal, subject.text);
    check_signature(cursor, &seal, subject);
    check_content(verify, &seal, subject.text, pg_text(rows, row, SEAL_COLUMNS),
                  pg_text(rows, row, SEAL_COLUMNS + 1));
    verify->holds_saved_head |= is_saved_head(verify, &seal);
    cursor->seq = seal.seq;
    if (verify->entries++ % CHAIN_VERIFY_PAGE_ROWS == 0) {
        audit_progress(verify->audit, "the chain", verify->entries, cursor->tip_seq);
    }
}

static void visit_unsealed(void *context, const PGresult *rows, int row)
{
    struct chain_verify *verify = context;
    replay_match(verify, PQgetvalue(rows, row, 0), PQgetvalue(rows, row, 3),
                 PQgetvalue(rows, row, 1), pg_text(rows, row, 2));
    if (row == 0) {
        audit_progress(verify->audit, "unsealed matches", verify->matches, 0);
    }
}

static void visit_tip(void *context, const PGresult *rows, int row)
{
    struct chain_cursor *cursor = context;
    struct seal tip = seal_read(rows, row);
    cursor->tip_seq = tip.seq;
    cursor->tip_signature = seal_verify(&tip, cursor->verify->keys);
}

static void visit_waits(void *context, const PGresult *rows, int row)
{
    struct chain_verify *verify = context;
    verify->waiting = pg_int(rows, row, 0);
    verify->waiting_s = pg_int(rows, row, 1);
    verify->longest_wait_s = pg_int(rows, row, 4);
    if (verify->keys->count > 0 && verify->waiting_s > CHAIN_VERIFY_WAIT_MAX_S) {
        audit_report(verify->audit, "seal_queue",
                     subject_of(PQgetvalue(rows, row, 2), PQgetvalue(rows, row, 3)).text,
                     "it has waited %" PRId64 " s to be sealed, the longest of %" PRId64,
                     verify->waiting_s, verify->waiting);
    }
}

static void report_tip(const struct chain_cursor *cursor)
{
    const struct chain_verify *verify = cursor->verify;
    if (verify->keys->count > 0 && verify->signed_entries != cursor->seq) {
        audit_report(verify->audit, "signature", cursor->first_unsigned.text,
                     "no trusted signature covers entries %" PRId64 " to %" PRId64 "; the last %s",
                     verify->signed_entries + 1, cursor->seq,
                     signature_status_text(cursor->tip_signature));
    }
    if (verify->saved_head == NULL || verify->holds_saved_head) {
        return;
    }
    if (cursor->seq < saved_seq(verify)) {
        audit_report(verify->audit, "head", "books",
                     "the chain ends at entry %" PRId64 ", but the saved head is entry %" PRId64,
                     cursor->seq, saved_seq(verify));
    } else {
        audit_report(verify->audit, "head", "books",
                     "entry %" PRId64
                     " is not the saved head, so it or one before it was rewritten",
                     saved_seq(verify));
    }
}

bool chain_verify_run(struct chain_verify *verify, struct pg_error *error)
{
    struct audit *audit = verify->audit;
    struct chain_cursor cursor = {.verify = verify};
    verify->tip_hash = (struct hash){SEAL_GENESIS};
    bool ran = audit_scan(audit, WAITS, 1, visit_waits, verify, error) &&
               audit_scan(audit, UNSEALED_MATCHES, CHAIN_VERIFY_PAGE_ROWS, visit_unsealed, verify,
                          error) &&
               pg_session_run(audit->connection, BY_KEY, error) &&
               audit_scan(audit, SEAL_TIP_SQL, 1, visit_tip, &cursor, error) &&
               audit_scan(audit, ENTRIES, CHAIN_VERIFY_PAGE_ROWS, visit_entry, &cursor, error);
    if (ran) {
        report_tip(&cursor);
    }
    return ran;
}
