#include "ledger/pg/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* synchronous_commit is set even when it is right, so that a reload cannot lower it later.
 * Warnings must reach us, since one of them is the only sign of an unreplicated commit. */
const char pg_setup_common[] =
    "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false);"
    "SET client_min_messages = warning;"
    "SET TimeZone = 'UTC';"
    "SET default_transaction_isolation = 'read committed';";

/* Every pooled statement is a lookup by key and is planned once. A plan made while its table was
 * empty must not turn into a scan when the table is large. */
static const char planner[] = "SET jit = off;"
                              "SET enable_seqscan = off;"
                              "SET enable_hashjoin = off;"
                              "SET enable_mergejoin = off;"
                              "SET plan_cache_mode = force_generic_plan;";

/* Neither a timeout nor our hanging up ends a commit. If its successor went to work, each try
 * would leave one more backend behind, until the server had no connections left. */
#define AWAIT_PREDECESSOR                                                      \
    "DO $$BEGIN IF EXISTS (SELECT FROM pg_stat_activity WHERE pid = %d"        \
    " AND wait_event IN ('SyncRep', 'WALSync', 'WALWrite')) THEN"              \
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
    char *sql = memory_printf(AWAIT_PREDECESSOR "%s%s%sSET statement_timeout = %" PRIu64 ";%s%s",
                              predecessor_pid, needs_durability ? require_durability : "",
                              pg_setup_common, planner, timeout_ms, quoted != NULL ? "LISTEN " : "",
                              quoted != NULL ? quoted : "");
    PQfreemem(quoted);
    return sql;
}
