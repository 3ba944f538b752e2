#include "lobby/audit/chain_verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ledger/seal/seal.h"
#include "ledger/seal/seal_document.h"
#include "lobby/audit/replay.h"
#include "lobby/audit/transcript.h"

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
    char text[PG_INT_SIZE + sizeof "t_"];
};

struct walker {
    struct chain_verify *walk;
    int64_t tip_seq;
    enum key_verdict tip_verdict;
    int64_t seq;                   /* of the last entry read */
    struct subject first_unsigned; /* the entry after walk->signed_entries */
};

/* A finding names the transaction, or else the match. Either id may be "". */
static struct subject subject_of(const char *transaction_id, const char *match_id)
{
    struct subject subject = {"books"};
    if (transaction_id[0] != '\0') {
        (void)snprintf(subject.text, sizeof subject.text, "t_%s", transaction_id);
    } else if (match_id[0] != '\0') {
        (void)snprintf(subject.text, sizeof subject.text, "m_%s", match_id);
    }
    return subject;
}

static void replay_match(struct chain_verify *walk, const char *match_id, const char *transcript,
                         const char *transaction_id, const char *settlement)
{
    struct replay replay;
    if (!replay_run(&replay, transcript, settlement)) {
        audit_find(walk->audit, "replay", subject_of(transaction_id, match_id).text,
                   "m_%s does not replay: %s", match_id, replay.flaw);
    }
    match_free(&replay.match);
    walk->matches++;
}

static const char *fate_of(const char *record)
{
    return record != NULL ? "changed" : "been deleted";
}

static void check_content(struct chain_verify *walk, const struct seal *seal, const char *subject,
                          const char *transaction, const char *transcript)
{
    if (strcmp(hash_of_text(transaction).hex, seal->transaction_hash) != 0) {
        audit_find(walk->audit, "seal", subject,
                   "the transaction has %s since it was sealed in entry %" PRId64,
                   fate_of(transaction), seal->seq);
    }
    if (strcmp(hash_of_text(transcript).hex, seal->match_hash) != 0) {
        audit_find(walk->audit, "seal", subject,
                   "m_%s has %s since it was sealed in entry %" PRId64, seal->match_id,
                   fate_of(transcript), seal->seq);
    }
    if (transcript != NULL) {
        replay_match(walk, seal->match_id, transcript, seal->transaction_id, transaction);
    }
}

/* Against the stored hash before it, so that one change is one finding. */
static void check_link(struct walker *walker, const struct seal *seal, const char *subject)
{
    struct chain_verify *walk = walker->walk;
    if (seal->seq - 1 != walker->seq) {
        audit_find(walk->audit, "chain", subject,
                   "the chain jumps from entry %" PRId64 " to entry %" PRId64, walker->seq,
                   seal->seq);
    } else if (strcmp(seal_link(walk->tip_hash.hex, seal).hex, seal->hash) != 0) {
        audit_find(walk->audit, "chain", subject,
                   "entry %" PRId64 " does not follow from the one before", seal->seq);
    }
    (void)snprintf(walk->tip_hash.hex, DIGEST_SIZE, "%s", seal->hash);
}

/* A good signature on the tip covers the whole chain. Only without one do the earlier heads matter,
 * to show how far back the doubt goes. */
static void check_signature(struct walker *walker, const struct seal *seal, struct subject subject)
{
    struct chain_verify *walk = walker->walk;
    if (walk->signed_entries == walker->seq) {
        walker->first_unsigned = subject;
    }
    if (walker->tip_verdict == KEY_VALID || (walk->keys->count > 0 && seal->signature[0] != '\0' &&
                                             seal_verify(seal, walk->keys) == KEY_VALID)) {
        walk->signed_entries = seal->seq;
    }
}

static int64_t saved_seq(const struct chain_verify *walk)
{
    return json_integer_value(json_object_get(walk->saved_head, "entry"));
}

static bool is_saved_head(const struct chain_verify *walk, const struct seal *seal)
{
    return seal->seq == saved_seq(walk) &&
           strcmp(seal->hash, document_text(walk->saved_head, "hash")) == 0 &&
           strcmp(seal->currency, document_text(walk->saved_head, "currency")) == 0 &&
           seal->sandbox == json_is_true(json_object_get(walk->saved_head, "sandbox"));
}

static void visit_entry(void *context, const PGresult *rows, int row)
{
    struct walker *walker = context;
    struct chain_verify *walk = walker->walk;
    struct seal seal = seal_read(rows, row);
    struct subject subject = subject_of(seal.transaction_id, seal.match_id);

    check_link(walker, &seal, subject.text);
    check_signature(walker, &seal, subject);
    check_content(walk, &seal, subject.text, pg_text(rows, row, SEAL_COLUMNS),
                  pg_text(rows, row, SEAL_COLUMNS + 1));
    walk->holds_saved_head |= is_saved_head(walk, &seal);
    walker->seq = seal.seq;
    if (walk->entries++ % CHAIN_VERIFY_PAGE_ROWS == 0) {
        audit_tell(walk->audit, "the chain", walk->entries, walker->tip_seq);
    }
}

static void visit_unsealed(void *context, const PGresult *rows, int row)
{
    struct chain_verify *walk = context;
    replay_match(walk, PQgetvalue(rows, row, 0), PQgetvalue(rows, row, 3), PQgetvalue(rows, row, 1),
                 pg_text(rows, row, 2));
    if (row == 0) {
        audit_tell(walk->audit, "unsealed matches", walk->matches, 0);
    }
}

static void visit_tip(void *context, const PGresult *rows, int row)
{
    struct walker *walker = context;
    struct seal tip = seal_read(rows, row);
    walker->tip_seq = tip.seq;
    walker->tip_verdict = seal_verify(&tip, walker->walk->keys);
}

static void visit_waits(void *context, const PGresult *rows, int row)
{
    struct chain_verify *walk = context;
    walk->waiting = pg_int(rows, row, 0);
    walk->waiting_s = pg_int(rows, row, 1);
    walk->longest_wait_s = pg_int(rows, row, 4);
    if (walk->keys->count > 0 && walk->waiting_s > CHAIN_VERIFY_WAIT_MAX_S) {
        audit_find(walk->audit, "seal_queue",
                   subject_of(PQgetvalue(rows, row, 2), PQgetvalue(rows, row, 3)).text,
                   "it has waited %" PRId64 " s to be sealed, the longest of %" PRId64,
                   walk->waiting_s, walk->waiting);
    }
}

static void conclude(const struct walker *walker)
{
    const struct chain_verify *walk = walker->walk;
    if (walk->keys->count > 0 && walk->signed_entries != walker->seq) {
        audit_find(walk->audit, "signature", walker->first_unsigned.text,
                   "no trusted signature covers entries %" PRId64 " to %" PRId64 "; the last %s",
                   walk->signed_entries + 1, walker->seq, key_verdict_text(walker->tip_verdict));
    }
    if (walk->saved_head == NULL || walk->holds_saved_head) {
        return;
    }
    if (walker->seq < saved_seq(walk)) {
        audit_find(walk->audit, "head", "books",
                   "the chain ends at entry %" PRId64 ", but the saved head is entry %" PRId64,
                   walker->seq, saved_seq(walk));
    } else {
        audit_find(walk->audit, "head", "books",
                   "entry %" PRId64 " is not the saved head, so it or one before it was rewritten",
                   saved_seq(walk));
    }
}

bool chain_verify_run(struct chain_verify *walk, struct pg_error *error)
{
    struct audit *audit = walk->audit;
    struct walker walker = {.walk = walk};
    walk->tip_hash = (struct hash){SEAL_GENESIS};
    bool ran =
        audit_scan(audit, WAITS, 1, visit_waits, walk, error) &&
        audit_scan(audit, UNSEALED_MATCHES, CHAIN_VERIFY_PAGE_ROWS, visit_unsealed, walk, error) &&
        pg_session_run(audit->connection, BY_KEY, error) &&
        audit_scan(audit, SEAL_TIP_SQL, 1, visit_tip, &walker, error) &&
        audit_scan(audit, ENTRIES, CHAIN_VERIFY_PAGE_ROWS, visit_entry, &walker, error);
    if (ran) {
        conclude(&walker);
    }
    return ran;
}
