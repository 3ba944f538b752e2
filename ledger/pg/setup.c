#include "ledger/pg/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    TRANSACTION_TIMEOUT_SINCE = 170000
};

/* A standby refuses every query of a serializable transaction, even of this first one. */
static const char no_timeouts[] = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                                  "SET statement_timeout = 0;"
                                  "SET lock_timeout = 0;"
                                  "SET idle_in_transaction_session_timeout = 0;"
                                  "SET idle_session_timeout = 0;";

/* Warnings must reach us, since one of them is the only sign of an unreplicated commit. */
static const char meanings[] = "SET client_min_messages = warning;"
                               "SET exit_on_error = off;"
                               "SET default_transaction_isolation = 'read committed';"
                               "SET TimeZone = 'UTC';"
                               "SET DateStyle = 'ISO, MDY';"
                               "SET IntervalStyle = postgres;"
                               "SET bytea_output = hex;"
                               "SET extra_float_digits = 1;"
                               "SET standard_conforming_strings = on;"
                               "SET array_nulls = on;"
                               "SET transform_null_equals = off;"
                               "SET quote_all_identifiers = off;"
                               "SET plpgsql.extra_errors = 'none';";

/* The path becomes one schema: that which has our tables, which every release's `seal_queue` stands
 * for. Before the first migration it is the path's first that we may create in, or else public. */
static const char own_schema[] =
    "SELECT pg_catalog.set_config('search_path', coalesce(("
    "  SELECT pg_catalog.quote_ident(nspname) FROM pg_catalog.pg_namespace n,"
    "    pg_catalog.array_position(pg_catalog.current_schemas(false), nspname) place,"
    "    LATERAL (SELECT EXISTS (SELECT FROM pg_catalog.pg_class"
    "             WHERE relname = 'seal_queue' AND relnamespace = n.oid AND relkind = 'r')) t "
    "(ours)"
    "  WHERE nspname !~ '^(pg_|information_schema$)'"
    "    AND (ours OR place IS NOT NULL AND pg_catalog.has_schema_privilege(n.oid, 'create'))"
    "  ORDER BY ours DESC, place, n.oid LIMIT 1), 'public'), false);";

/* synchronous_commit is set even when it is right, so that a reload cannot lower it later.
 * The replication role is beyond us: only a superuser may set it. */
static const char safe_writes[] =
    "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false);"
    "DO $$BEGIN IF current_setting('session_replication_role') = 'replica' THEN"
    " RAISE 'session_replication_role is replica, which turns off the triggers that keep the books;"
    " reset it for this database and role'; END IF; END$$;";

/* `checks` sees synchronous_commit as the server has it. */
static char *setup_with(const PGconn *connection, const char *checks)
{
    bool has_transaction_timeout = PQserverVersion(connection) >= TRANSACTION_TIMEOUT_SINCE;
    return memory_printf("%s%s%s%s%s%s", no_timeouts,
                         has_transaction_timeout ? "SET transaction_timeout = 0;" : "", meanings,
                         own_schema, checks, safe_writes);
}

char *pg_setup_common(const PGconn *connection)
{
    return setup_with(connection, "");
}

/* Every pooled statement is a lookup by key and is planned once. A plan made while its table was
 * empty must not turn into a scan when the table is large. */
static const char planner[] = "SET jit = off;"
                              "SET enable_seqscan = off;"
                              "SET enable_hashjoin = off;"
                              "SET enable_mergejoin = off;"
                              "SET plan_cache_mode = force_generic_plan;";

/* Neither a timeout nor our hanging up ends a commit. If its successor went to work, each try
 * would leave one more backend behind, until the server had no connections left.
 * PostgreSQL 17 changed the case of some events' names. */
#define AWAIT_PREDECESSOR                                                      \
    "DO $$BEGIN IF EXISTS (SELECT FROM pg_stat_activity WHERE pid = %d"        \
    " AND lower(wait_event) IN ('syncrep', 'walsync', 'walwrite')) THEN"       \
    " RAISE 'an earlier commit is still waiting for the standby or the disk';" \
    " END IF; END$$;"

/* Asked of every connection, since a restart or a failover may have changed the answer. */
static const char require_durability[] =
    "DO $$BEGIN IF 'off' IN (current_setting('fsync'), current_setting('full_page_writes'),"
    " current_setting('synchronous_commit')) THEN RAISE 'the database has fsync, full_page_writes"
    " or synchronous_commit off, so a crash could lose real money'; END IF; END$$;";

char *pg_setup_pooled(PGconn *connection, uint64_t answer_ms, const char *channel,
                      int predecessor_pid, bool needs_durability)
{
    char *quoted = NULL;
    if (channel != NULL) {
        quoted = PQescapeIdentifier(connection, channel, strlen(channel));
        if (quoted == NULL) {
            abort();
        }
    }
    /* The server gives up a little before we do, which saves the connection. */
    uint64_t timeout_ms = answer_ms - answer_ms / 10;
    char *common = setup_with(connection, needs_durability ? require_durability : "");
    char *sql = memory_printf("%s" AWAIT_PREDECESSOR "%sSET statement_timeout = %" PRIu64
                              ";%s%s;SELECT pg_backend_pid()",
                              common, predecessor_pid, planner, timeout_ms,
                              quoted != NULL ? "LISTEN " : "", quoted != NULL ? quoted : "");
    free(common);
    PQfreemem(quoted);
    return sql;
}
