#include "lobby/store/pg_store.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/names.h"
#include "ledger/pg/call.h"
#include "ledger/pg/schema.h"
#include "lobby/store/decode.h"
#include "lobby/store/encode.h"

static_assert(offsetof(struct pg_store, store) == 0, "the store is cast back");

/* The SQLSTATEs that renew_lease() raises. */
#define OTHER_SCHEMA "BK002"
#define URL_TAKEN "BK003"

/* A call under way. */
struct store_call {
    union store_callback done;
    void *context;
    struct write *const *writes;
    size_t count;
    struct pg_store *pg;
};

static const struct pg_store_pools *pools_of(const struct store *store)
{
    return &((const struct pg_store *)store)->pools;
}

static struct pg_call keep_call(struct pg_pool *pool, pg_reply_fn done, struct store_call call)
{
    struct store_call *kept = memory_zeroed(1, sizeof *kept);
    *kept = call;
    return (struct pg_call){pool, done, kept, PG_NODE};
}

static struct store_call take_call(void *context)
{
    struct store_call call = *(struct store_call *)context;
    free(context);
    return call;
}

static size_t row_count(const struct pg_reply *reply)
{
    return reply->status == PG_OK ? (size_t)PQntuples(reply->rows) : 0;
}

/* The rows name only the writes that did not commit. */
static enum verdict verdict_of(const PGresult *rows, int64_t match_id)
{
    static const char *const NAMES[] = {
        [VERDICT_COMMITTED] = "committed", [VERDICT_FENCED] = "fenced",
        [VERDICT_STALE] = "stale",         [VERDICT_BUSY] = "busy",
        [VERDICT_REJECTED] = "rejected",
    };
    for (int row = 0; row < PQntuples(rows); row++) {
        if (pg_int(rows, row, 0) == match_id) {
            int verdict = NAMES_FIND(NAMES, pg_text(rows, row, 1));
            assert(verdict >= 0);
            return (enum verdict)verdict;
        }
    }
    return VERDICT_COMMITTED;
}

static void on_written(void *context, const struct pg_reply *reply)
{
    struct store_call call = take_call(context);
    for (size_t i = 0; reply->status == PG_OK && i < call.count; i++) {
        call.writes[i]->verdict = verdict_of(reply->rows, call.writes[i]->match_id);
    }
    call.done.written(call.context, reply->status == PG_OK);
}

static void append(struct store *store, struct write *const *writes, size_t count,
                   store_written_fn done, void *context)
{
    struct store_call call = {
        .done.written = done, .context = context, .writes = writes, .count = count};
    char *batch = encode_events(writes, count);
    PG_SEND(keep_call(pools_of(store)->moves, on_written, call), "select * from append_events($1)",
            batch);
    free(batch);
}

static void transact(struct store *store, struct write *const *writes, size_t count,
                     store_written_fn done, void *context)
{
    struct store_call call = {
        .done.written = done, .context = context, .writes = writes, .count = count};
    char *batch = encode_transitions(writes, count);
    PG_SEND(keep_call(pools_of(store)->money, on_written, call), "select * from commit_batch($1)",
            batch);
    free(batch);
}

static struct match_record read_loaded(const PGresult *rows, int row)
{
    struct match_record record = record_decode(pg_text(rows, row, 0));
    if (!record.found && pg_text(rows, row, 1) != NULL) {
        record = (struct match_record){.found = true,
                                       .unchanged = true,
                                       .roster.version = (int32_t)pg_int(rows, row, 1),
                                       .epoch = (int32_t)pg_int(rows, row, 2)};
    }
    record_decode_statuses(pg_text(rows, row, 3), &record);
    return record;
}

static void on_loaded(void *context, const struct pg_reply *reply)
{
    struct store_call call = take_call(context);
    size_t count = row_count(reply);
    assert(reply->status != PG_OK || count == call.count);

    struct match_record *records = memory_zeroed(count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        records[i] = read_loaded(reply->rows, (int)i);
    }
    call.done.loaded(call.context, reply->status == PG_OK, records);
    for (size_t i = 0; i < count; i++) {
        record_free(&records[i]);
    }
    free(records);
}

static void load(struct store *store, const struct match_query *queries, size_t count,
                 store_loaded_fn done, void *context)
{
    struct store_call call = {.done.loaded = done, .context = context, .count = count};
    char *array = encode_queries(queries, count);
    PG_SEND(keep_call(pools_of(store)->records, on_loaded, call),
            "select * from load_matches_to_run($1)", array);
    free(array);
}

/* Each row repeats the lease, and has one intervention or none. */
static size_t read_interventions(const PGresult *rows,
                                 struct intervention interventions[STORE_INTERVENTIONS_MAX])
{
    static const char *const KINDS[] = {[INTERVENTION_INCIDENT] = "incident",
                                        [INTERVENTION_VOID] = "void",
                                        [INTERVENTION_DRAIN] = "drain"};
    size_t count = 0;
    for (int row = 0; row < PQntuples(rows) && count < STORE_INTERVENTIONS_MAX; row++) {
        int kind = NAMES_FIND(KINDS, pg_text(rows, row, 5));
        if (kind >= 0) {
            interventions[count++] = (struct intervention){
                .id = pg_int(rows, row, 4),
                .kind = (enum intervention_kind)kind,
                .match_id = pg_int(rows, row, 6),
                .age_ms = pg_int(rows, row, 7),
                .seconded = pg_bool(rows, row, 8),
            };
        }
    }
    return count;
}

static void on_renewed(void *context, const struct pg_reply *reply)
{
    struct store_call call = take_call(context);
    struct intervention interventions[STORE_INTERVENTIONS_MAX];
    struct lease_reply lease = {.interventions = interventions};
    if (reply->status == PG_OK) {
        lease.intervention_count = read_interventions(reply->rows, interventions);
        lease.held = pg_bool(reply->rows, 0, 0);
        lease.orphans = pg_bool(reply->rows, 0, 1);
        lease.overdue = (struct overdue_node){pg_int(reply->rows, 0, 2), pg_int(reply->rows, 0, 3)};
    }
    call.pg->outdated |= strcmp(reply->sqlstate, OTHER_SCHEMA) == 0;
    call.pg->url_taken = strcmp(reply->sqlstate, URL_TAKEN) == 0;
    call.done.renewed(call.context, reply->status == PG_OK, &lease);
}

static void renew(struct store *store, const struct lease_request *request, store_renewed_fn done,
                  void *context)
{
    struct pg_store *pg = (struct pg_store *)store;
    struct store_call call = {.done.renewed = done, .context = context, .pg = pg};
    PG_SEND(keep_call(pg->pools.lease, on_renewed, call),
            "select * from renew_lease($1, $2, $3, $4, $5, nullif($6, ''))"
            " left join interventions_for($1, $7) on true",
            PG_INT(request->node), request->socket_url, PG_INT(request->lease_ms),
            schema_checksum(), pg->version, pg->commit, PG_INT(STORE_INTERVENTIONS_MAX));
}

static void on_listed(void *context, const struct pg_reply *reply)
{
    struct store_call call = take_call(context);
    size_t count = row_count(reply);
    struct owned_match *held = memory_zeroed(count, sizeof *held);
    for (int row = 0; (size_t)row < count; row++) {
        held[row].match_id = pg_int(reply->rows, row, 0);
        held[row].version = (int32_t)pg_int(reply->rows, row, 1);
    }
    call.done.listed(call.context, reply->status == PG_OK, held, count);
    free(held);
}

static void adopt(struct store *store, int64_t node, struct overdue_node overdue,
                  store_listed_fn done, void *context)
{
    struct store_call call = {.done.listed = done, .context = context};
    PG_SEND(keep_call(pools_of(store)->records, on_listed, call),
            "select * from adopt_matches($1, $2, $3, $4)", PG_INT(node), PG_INT(overdue.node),
            PG_INT(overdue.beats), PG_INT(STORE_ADOPT_MAX));
}

static void list_owned(struct store *store, int64_t node, store_listed_fn done, void *context)
{
    struct store_call call = {.done.listed = done, .context = context};
    PG_SEND(keep_call(pools_of(store)->records, on_listed, call),
            "select id, version from matches where owner = $1 and live", PG_INT(node));
}

static void on_retired(void *context, const struct pg_reply *reply)
{
    struct store_call call = take_call(context);
    bool ok = reply->status == PG_OK;
    call.done.retired(call.context, ok, ok && pg_bool(reply->rows, 0, 0));
}

static void retire(struct store *store, int64_t node, store_retired_fn done, void *context)
{
    struct store_call call = {.done.retired = done, .context = context};
    PG_SEND(keep_call(pools_of(store)->lease, on_retired, call), "select retire_node($1, true)",
            PG_INT(node));
}

void pg_store_init(struct pg_store *pg, struct pg_store_pools pools, const char *version,
                   const char *commit)
{
    *pg = (struct pg_store){
        .store = {append, transact, load, renew, adopt, list_owned, retire},
        .pools = pools,
        .version = version,
        .commit = commit,
    };
}

bool pg_store_read_notification(const char *payload, struct lobby_change *change)
{
    char *rest = NULL;
    change->match_id = strtoll(payload, &rest, 10);
    change->version = (int32_t)strtol(rest, &rest, 10);
    change->owner = strtoll(rest, NULL, 10);
    return change->match_id > 0;
}
