/* The contract, on lobby/store and a real PostgreSQL. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "lobby/store/decode.h"
#include "lobby/store/encode.h"
#include "lobby/store/pg_store.h"
#include "lobby/store/seating.h"
#include "tests/integration/store/ask.h"
#include "tests/integration/support/database.h"

enum {
    WAIT_MS = 20000,
    TICK_MS = 100,
};

struct pg_subject {
    struct subject subject;
    uv_loop_t loop;
    uv_timer_t tick; /* so that no turn of the loop blocks for long */
    struct pg_pool *pool;
    struct pg_store store;
    PGconn *admin;
    PGconn *locker;
};

static struct pg_subject *pg_of(struct subject *subject)
{
    return (struct pg_subject *)subject;
}

/* The caller clears the result. */
#define QUERY(connection, sql, ...)                                \
    query((connection), (sql), (const char *const[]){__VA_ARGS__}, \
          (int)(sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)))

static PGresult *query(PGconn *connection, const char *sql, const char *const *params, int count)
{
    PGresult *rows = PQexecParams(connection, sql, count, NULL, params, NULL, NULL, 0);
    if (PQresultStatus(rows) != PGRES_TUPLES_OK && PQresultStatus(rows) != PGRES_COMMAND_OK) {
        fail_msg("%s: %s", sql, PQerrorMessage(connection));
    }
    return rows;
}

static int64_t take_int(PGresult *rows)
{
    int64_t value = pg_int(rows, 0, 0);
    PQclear(rows);
    return value;
}

static void turn(struct subject *subject)
{
    uv_run(&pg_of(subject)->loop, UV_RUN_ONCE);
}

static bool change_seating(struct subject *subject, struct roster *roster,
                           const struct player_status *player_status, int64_t owner)
{
    PGconn *admin = pg_of(subject)->admin;
    if (roster->version == 1) {
        roster->id = take_int(query(admin, "select nextval('pot_ids')", NULL, 0));
        snprintf(roster->created_at, sizeof roster->created_at, "2030-01-01T00:00:00.000Z");
    }
    char *item =
        seating_encode_change(&(struct seating_change){roster, player_status, owner, NULL});
    int64_t changed =
        take_int(QUERY(admin, "select change_seating(json_build_array($1::json))::int", item));
    free(item);
    return changed != 0;
}

static struct player_status player_status(struct subject *subject, int64_t player_id)
{
    PGresult *rows =
        QUERY(pg_of(subject)->admin, "select player_status($1, '{}')", PG_INT(player_id));
    struct player_status found;
    assert_true(player_status_decode(pg_text(rows, 0, 0), &found));
    PQclear(rows);
    return found;
}

static int64_t escrow(struct subject *subject, int64_t match_id)
{
    return take_int(
        QUERY(pg_of(subject)->admin, "select held from pots where id = $1", PG_INT(match_id)));
}

static void fund(struct subject *subject, int64_t player_id, int64_t amount)
{
    PQclear(QUERY(pg_of(subject)->admin,
                  "select post(array[('play_money', 'gift:' || gen_random_uuid(), null, "
                  "array[('play_money', null, 'wallet', $1, $2)::transfer])::posting])",
                  PG_INT(player_id), PG_INT(amount)));
}

static void intervene(struct subject *subject, int64_t node, struct intervention intervention)
{
    PQclear(QUERY(
        pg_of(subject)->admin,
        "with two as (insert into staff (name, role, token_sha256, expires_at) "
        "select gen_random_uuid(), 'ops', sha256(uuid_send(gen_random_uuid())), now() "
        "from generate_series(1, 2) returning id) "
        "insert into interventions (kind, node, match_id, reason, proposer, approver, began_at) "
        "select (enum_range(null::intervention_kind))[$1::int + 1], nullif($2::bigint, 0), "
        "nullif($3::bigint, 0), 'Test', min(id), case when $4 then max(id) end, now() from two",
        PG_INT(intervention.kind), PG_INT(node), PG_INT(intervention.match_id),
        PG_BOOL(intervention.seconded)));
}

static void lock_wallet(struct subject *subject, int64_t player_id)
{
    PGconn *locker = pg_of(subject)->locker;
    PQclear(query(locker, player_id != 0 ? "begin" : "rollback", NULL, 0));
    PQclear(
        QUERY(locker, "select from wallets where id = $1 for no key update", PG_INT(player_id)));
}

static void on_tick(uv_timer_t *timer)
{
    (void)timer;
}

/* A database for each test would take far longer than the tests. */
static void wipe(PGconn *admin)
{
    PQclear(query(admin,
                  "do $$ declare name text; begin "
                  "set local session_replication_role = replica; "
                  "for name in select tablename from pg_tables where schemaname = 'public' loop "
                  "execute format('delete from %I', name); end loop; "
                  "insert into controls default values; "
                  "alter table wallets alter id restart; end $$",
                  NULL, 0));
}

static int group_setup(void **state)
{
    *state = database_open();
    database_create_migrated(*state);
    return 0;
}

static int setup(void **state)
{
    struct database *database = *state;
    struct pg_subject *pg = memory_zeroed(1, sizeof *pg);
    struct pg_pool_options options = {
        .url = database_url(database),
        .name = "test",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = WAIT_MS,
        .answer_ms = WAIT_MS,
    };
    assert_int_equal(uv_loop_init(&pg->loop), 0);
    uv_timer_init(&pg->loop, &pg->tick);
    uv_timer_start(&pg->tick, on_tick, TICK_MS, TICK_MS);
    pg->pool = pg_pool_open(&pg->loop, &options);
    pg_store_init(&pg->store, (struct pg_store_pools){pg->pool, pg->pool, pg->pool, pg->pool}, "0",
                  "");
    pg->admin = database_connect(database);
    pg->locker = database_connect(database);
    pg->subject = (struct subject){
        &pg->store.store, turn, change_seating, player_status, escrow, fund, intervene, lock_wallet,
    };

    wipe(pg->admin);
    PQclear(query(pg->admin, "insert into installation values (true, 'USD', true)", NULL, 0));
    PQclear(QUERY(pg->admin,
                  "select sandbox_sign_in('player' || n, sha256(int4send(n)), 1000, $1) "
                  "from generate_series(1, $2) n",
                  PG_INT(SUBJECT_FUNDS), PG_INT(SUBJECT_PLAYERS)));
    *state = pg;
    return 0;
}

static void on_closed(void *context)
{
    uv_close(context, NULL);
}

static int teardown(void **state)
{
    struct pg_subject *pg = *state;
    PQfinish(pg->admin);
    PQfinish(pg->locker);
    pg_pool_close(pg->pool, on_closed, &pg->tick);
    uv_run(&pg->loop, UV_RUN_DEFAULT);
    int failed = uv_loop_close(&pg->loop);
    free(pg);
    return failed;
}

int main(void)
{
    return contract_run(group_setup, database_teardown, setup, teardown);
}
