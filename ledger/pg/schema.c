#include "ledger/pg/schema.h"

#include <assert.h>
#include <string.h>

#include "engine/base/text.h"
#include "ledger/pg/migrate.h"
#include "ledger/pg/result.h"

/* Written by barricade_embed. */
extern const char *const migrations_names[];
extern const char *const migrations_texts[];
extern const char migrations_checksum[];

static const char is_28_sql[] =
    "SELECT FROM schema_migrations HAVING replace($1, chr(13), '') ="
    " string_agg(checksum || '  ' || name || chr(10), '' ORDER BY name COLLATE \"C\")";

static const char other_functions_sql[] =
    "SELECT 'the database has the functions of another build of barricade; "
    "run `barricade migrate`' FROM schema_functions WHERE checksum <> $1";

/* These columns are in every schema that has been released. */
static const char leases_sql[] =
    "SELECT format('the schema must change, and these nodes hold a lease: %s. Stop every node "
    "with SIGTERM, which keeps its matches and their clocks; migrate; then start the new version. "
    "The lease of a node that was killed ends by itself, here within %s s',"
    " left(string_agg(socket_url, ', ' ORDER BY socket_url), 200),"
    " ceil(extract(epoch FROM max(lease_until) - clock_timestamp())))"
    " FROM nodes WHERE retired_at IS NULL AND lease_until > clock_timestamp() HAVING count(*) > 0";

/* One of them may only be frozen. Retiring it shuts its writes out. */
static const char retire_sql[] =
    "SELECT retire_node(id, false) FROM nodes WHERE retired_at IS NULL";

/* The files whose names begin with `prefix`. */
static struct sql_files files_in(const char *prefix)
{
    struct sql_files files = {migrations_names, migrations_texts, 0};
    for (int i = 0; migrations_names[i] != NULL; i++) {
        if (text_starts_with(migrations_names[i], prefix)) {
            files.count++;
        } else if (files.count == 0) {
            files.names++;
            files.texts++;
        }
    }
    assert(files.count > 0);
    return files;
}

static struct sql_files numbered_files(void)
{
    return files_in("0");
}

static const char *text_of(const char *name)
{
    return files_in(name).texts[0];
}

const char *schema_checksum(void)
{
    return migrations_checksum;
}

static bool is_schema_28(PGconn *connection)
{
    struct pg_error unused;
    const char *checksums = text_of("from_28/checksums.txt");
    return pg_session_count(connection, is_28_sql, &checksums, 1, &unused) > 0;
}

static enum migrate_state state_of(PGconn *connection, struct pg_error *error)
{
    enum migrate_state state = migrate_check(connection, numbered_files(), error);
    const char *checksum = schema_checksum();
    if (state == MIGRATE_EDITED && is_schema_28(connection)) {
        pg_error_set(error, "the database is behind this program: it has the schema of version "
                            "0.1.0; stop its nodes and run `barricade migrate`");
        return MIGRATE_BEHIND;
    }
    return state != MIGRATE_CURRENT ||
                   pg_session_check(connection, other_functions_sql, &checksum, 1, error)
               ? state
               : MIGRATE_BEHIND;
}

bool schema_check_encoding(const PGconn *connection, struct pg_error *error)
{
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    if (encoding != NULL && strcmp(encoding, "UTF8") != 0) {
        pg_error_set(
            error,
            "the database's encoding is %s, and players' names and chat need UTF8; make one "
            "with `createdb --encoding UTF8 --template template0`, and restore any data into it",
            encoding);
        return false;
    }
    return true;
}

bool schema_check(PGconn *connection, struct pg_error *error)
{
    return state_of(connection, error) == MIGRATE_CURRENT;
}

/* Asks before it locks, so that a refusal holds up no renewal. */
static bool exclude_nodes(PGconn *connection, struct pg_error *error)
{
    int has_nodes = pg_session_count(connection, "SELECT WHERE to_regclass('nodes') IS NOT NULL",
                                     NULL, 0, error);
    return has_nodes == 0 ||
           (has_nodes > 0 && pg_session_check(connection, leases_sql, NULL, 0, error) &&
            pg_session_run(connection, "LOCK TABLE nodes IN SHARE MODE", error) &&
            pg_session_check(connection, leases_sql, NULL, 0, error));
}

static bool upgrade_28(PGconn *connection, struct pg_error *error)
{
    return pg_session_run(connection, text_of("from_28/upgrade.sql"), error) &&
           migrate_record(connection, files_in("0029_baseline/"), error);
}

static bool change_schema(PGconn *connection, struct schema_change *change, struct pg_error *error)
{
    bool from_28 = is_schema_28(connection);
    bool ok = exclude_nodes(connection, error) && functions_prepare(connection, error) &&
              (!from_28 || functions_claim(connection, text_of("from_28/objects.txt"), error)) &&
              functions_drop(connection, error) && (!from_28 || upgrade_28(connection, error)) &&
              migrate_apply(connection, numbered_files(), &change->migrations, error) &&
              functions_load(connection, files_in("functions/"), schema_checksum(), error) &&
              pg_session_run(connection, retire_sql, error);
    change->migrations += from_28;
    change->functions = true;
    return ok;
}

static bool migrate(PGconn *connection, const char *serve_role, struct schema_change *change,
                    struct pg_error *error)
{
    enum migrate_state state = state_of(connection, error);
    return (state == MIGRATE_CURRENT ||
            (state == MIGRATE_BEHIND && change_schema(connection, change, error))) &&
           pg_session_count(connection, "SELECT grant_serving($1)", &serve_role, 1, error) >= 0;
}

bool schema_migrate(const char *url, const char *serve_role, struct schema_change *change,
                    struct pg_error *error)
{
    *change = (struct schema_change){0};
    PGconn *connection = pg_session_open(url, error);
    if (connection == NULL) {
        return false;
    }
    bool ok = schema_check_encoding(connection, error) && migrate_begin(connection, error) &&
              migrate(connection, serve_role, change, error);
    ok = migrate_end(connection, ok, error);
    PQfinish(connection);
    return ok;
}
