#include "ledger/pg/migrate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ledger/pg/result.h"

/* Line ends are left out of it, so that a checkout with CRLF builds the same schema. */
#define CHECKSUM_OF_2 "encode(sha256(convert_to(replace($2, chr(13), ''), 'UTF8')), 'hex')"

/*
 * Read committed, whatever the database's default: whoever waited for the lock must see what its
 * last holder committed. The lock's key is "barricad" in ASCII.
 */
static const char begin_sql[] = "BEGIN ISOLATION LEVEL READ COMMITTED;"
                                "SET LOCAL client_min_messages = warning;"
                                "SELECT pg_advisory_xact_lock(x'6261727269636164'::bigint);"
                                "CREATE TABLE IF NOT EXISTS schema_migrations ("
                                "  name text PRIMARY KEY,"
                                "  checksum text NOT NULL,"
                                "  applied_at timestamptz NOT NULL DEFAULT now())";

static const char exists_sql[] = "SELECT WHERE to_regclass('schema_migrations') IS NOT NULL";
static const char names_sql[] = "SELECT name FROM schema_migrations ORDER BY name COLLATE \"C\"";
static const char same_sql[] =
    "SELECT FROM schema_migrations WHERE name = $1 AND checksum = " CHECKSUM_OF_2;
static const char record_sql[] =
    "INSERT INTO schema_migrations (name, checksum) VALUES ($1, " CHECKSUM_OF_2 ")";

/* Judges the database's migration number `index`, which it knows as `recorded`. */
static enum migrate_state check_one(PGconn *connection, struct sql_files list, int index,
                                    const char *recorded, struct pg_error *error)
{
    if (index == list.count) {
        snprintf(error->text, sizeof error->text,
                 "the database is newer than this program: it has migration %s; "
                 "upgrade barricade",
                 recorded);
        return MIGRATE_NEWER;
    }
    if (strcmp(list.names[index], recorded) != 0) {
        snprintf(error->text, sizeof error->text,
                 "the database ran migration %s where this program has %s; "
                 "use the build that migrated it, or a new database",
                 recorded, list.names[index]);
        return MIGRATE_EDITED;
    }
    const char *params[] = {recorded, list.texts[index]};
    int same = pg_session_count(connection, same_sql, params, 2, error);
    if (same == 0) {
        snprintf(error->text, sizeof error->text,
                 "migration %s was edited after the database ran it; "
                 "use the build that migrated it, or a new database",
                 recorded);
        return MIGRATE_EDITED;
    }
    return same < 0 ? MIGRATE_FAILED : MIGRATE_CURRENT;
}

/* MIGRATE_CURRENT here means that the database ran exactly the list's first `*done` entries. */
static enum migrate_state check_recorded(PGconn *connection, struct sql_files list, int *done,
                                         struct pg_error *error)
{
    PGresult *names = pg_session_query(connection, names_sql, NULL, 0, error);
    if (names == NULL) {
        return MIGRATE_FAILED;
    }
    *done = PQntuples(names);
    enum migrate_state state = MIGRATE_CURRENT;
    for (int i = 0; i < *done && state == MIGRATE_CURRENT; i++) {
        state = check_one(connection, list, i, PQgetvalue(names, i, 0), error);
    }
    PQclear(names);
    return state;
}

enum migrate_state migrate_check(PGconn *connection, struct sql_files list, struct pg_error *error)
{
    int exists = pg_session_count(connection, exists_sql, NULL, 0, error);
    if (exists < 0) {
        return MIGRATE_FAILED;
    }
    if (exists == 0) {
        snprintf(error->text, sizeof error->text,
                 "the database has not been migrated; run `barricade migrate`");
        return MIGRATE_EMPTY;
    }
    int done = 0;
    enum migrate_state state = check_recorded(connection, list, &done, error);
    if (state == MIGRATE_CURRENT && done < list.count) {
        snprintf(error->text, sizeof error->text,
                 "the database is behind this program: it lacks migration %s; "
                 "run `barricade migrate`",
                 list.names[done]);
        return MIGRATE_BEHIND;
    }
    return state;
}

bool migrate_begin(PGconn *connection, struct pg_error *error)
{
    return pg_session_run(connection, begin_sql, error);
}

static bool record(PGconn *connection, struct sql_files list, int index, struct pg_error *error)
{
    const char *params[] = {list.names[index], list.texts[index]};
    return pg_session_count(connection, record_sql, params, 2, error) >= 0;
}

bool migrate_record(PGconn *connection, struct sql_files list, struct pg_error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < list.count; i++) {
        ok = record(connection, list, i, error);
    }
    return ok;
}

bool migrate_apply(PGconn *connection, struct sql_files list, int *applied, struct pg_error *error)
{
    int done = 0;
    if (check_recorded(connection, list, &done, error) != MIGRATE_CURRENT) {
        return false;
    }
    for (int i = done; i < list.count; i++) {
        struct pg_error cause;
        if (!record(connection, list, i, &cause) ||
            !pg_session_run(connection, list.texts[i], &cause)) {
            snprintf(error->text, sizeof error->text, "migration %.80s failed: %.400s",
                     list.names[i], cause.text);
            return false;
        }
    }
    *applied = list.count - done;
    return true;
}

bool migrate_end(PGconn *connection, bool ok, struct pg_error *error)
{
    if (!ok) {
        PQclear(PQexec(connection, "ROLLBACK"));
    }
    return ok && pg_session_run(connection, "COMMIT", error);
}

/* Each object of the schema that holds no data, as DROP names it, and as functions_claim does. By
 * name and not by oid, so that the list outlives a dump. */
#define OBJECTS                                                                            \
    "(SELECT concat_ws(' ', i.type, i.identity) AS object, o.name::text, class, id FROM (" \
    " SELECT 'pg_proc'::regclass, oid, oid::regprocedure::text, pronamespace"              \
    "  FROM pg_proc UNION ALL"                                                             \
    " SELECT 'pg_class'::regclass, oid, relname, relnamespace FROM pg_class"               \
    "  WHERE relkind = 'v' UNION ALL"                                                      \
    " SELECT 'pg_type'::regclass, reltype, relname, relnamespace FROM pg_class"            \
    "  WHERE relkind = 'c' UNION ALL"                                                      \
    " SELECT 'pg_trigger'::regclass, t.oid, tgname || '@' || relname, relnamespace"        \
    "  FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid WHERE NOT tgisinternal"        \
    ") o (class, id, name, namespace), pg_identify_object(class, id, 0) i"                 \
    " WHERE namespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())) known"

static const char prepare_sql[] =
    "CREATE TABLE IF NOT EXISTS schema_functions ("
    "  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),"
    "  checksum text NOT NULL DEFAULT '',"
    "  objects text[] NOT NULL DEFAULT '{}');"
    "GRANT SELECT ON schema_functions TO PUBLIC;"
    "INSERT INTO schema_functions DEFAULT VALUES ON CONFLICT DO NOTHING";

static const char claim_sql[] =
    "UPDATE schema_functions SET objects = array(SELECT object FROM " OBJECTS
    " WHERE replace(name, ' ', '_') = ANY (regexp_split_to_array($1, '\\s+')) ORDER BY id)";

/* Without CASCADE, which would take an operator's own views too. A setting of the transaction
 * carries the grants over to functions_load. */
static const char drop_sql[] =
    "SELECT set_config('barricade.grants', (SELECT coalesce(json_agg(g), '[]')::text FROM ("
    "  SELECT name, privilege_type, grantee"
    "  FROM " OBJECTS " JOIN pg_class c ON class = 'pg_class'::regclass AND c.oid = id,"
    "       aclexplode(relacl), schema_functions"
    "  WHERE object = ANY (objects) AND grantee <> relowner) g), true);"
    "DO $$DECLARE"
    "  due text[] := (SELECT objects FROM schema_functions); kept text[]; why text;"
    "BEGIN"
    "  WHILE due <> '{}' LOOP"
    "    kept := '{}';"
    "    FOR i IN REVERSE cardinality(due)..1 LOOP"
    "      BEGIN"
    "        EXECUTE regexp_replace(due[i], '^\\w+', 'DROP \\& IF EXISTS');"
    "      EXCEPTION WHEN dependent_objects_still_exist THEN"
    "        IF kept = '{}' THEN GET STACKED DIAGNOSTICS why = pg_exception_detail; END IF;"
    "        kept := due[i] || kept;"
    "      END;"
    "    END LOOP;"
    "    IF kept = due THEN"
    "      RAISE '%; drop what is your own, migrate, and create it again', why;"
    "    END IF;"
    "    due := kept;"
    "  END LOOP;"
    "END$$";

/* Bodies are checked when all are there, so that they may call each other across files. Until
 * then, `objects` lists what is not ours. */
static const char before_load_sql[] =
    "SET LOCAL check_function_bodies = off;"
    "UPDATE schema_functions SET objects = array(SELECT object FROM " OBJECTS ")";

static const char after_load_sql[] =
    "UPDATE schema_functions SET objects = array(SELECT object FROM " OBJECTS
    " WHERE object <> ALL (objects) ORDER BY id);"
    "SET LOCAL check_function_bodies = on;"
    "SELECT CASE lanname WHEN 'sql' THEN fmgr_sql_validator(id) ELSE plpgsql_validator(id) END"
    " FROM " OBJECTS " JOIN pg_proc p ON class = 'pg_proc'::regclass AND p.oid = id"
    " JOIN pg_language l ON l.oid = prolang, schema_functions WHERE object = ANY (objects);"
    "DO $$DECLARE g record; BEGIN"
    "  FOR g IN SELECT * FROM json_to_recordset(current_setting('barricade.grants')::json)"
    "           AS (name text, privilege_type text, grantee oid)"
    "           WHERE to_regclass(name) IS NOT NULL LOOP"
    "    EXECUTE format('GRANT %s ON %I TO %s', g.privilege_type, g.name,"
    "                   CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END);"
    "  END LOOP;"
    "END$$";

bool functions_prepare(PGconn *connection, struct pg_error *error)
{
    return pg_session_run(connection, prepare_sql, error);
}

bool functions_claim(PGconn *connection, const char *names, struct pg_error *error)
{
    return pg_session_count(connection, claim_sql, &names, 1, error) >= 0;
}

bool functions_drop(PGconn *connection, struct pg_error *error)
{
    return pg_session_run(connection, drop_sql, error);
}

/* A view, a trigger or a signature needs what it names to be there, so a file may have to wait. */
static bool try_file(PGconn *connection, const char *name, const char *text, bool *first_failure,
                     struct pg_error *error)
{
    struct pg_error cause;
    if (pg_session_run(connection, "SAVEPOINT file", &cause) &&
        pg_session_run(connection, text, &cause)) {
        return true;
    }
    if (*first_failure) {
        pg_error_set(error, "%s failed: %s", name, cause.text);
    } else {
        struct pg_error earlier = *error;
        pg_error_set(error, "%s; %s failed: %s", earlier.text, name, cause.text);
    }
    *first_failure = false;
    (void)pg_session_run(connection, "ROLLBACK TO file", &cause);
    return false;
}

static bool load_files(PGconn *connection, struct sql_files files, struct pg_error *error)
{
    bool *loaded = memory_zeroed((size_t)files.count + 1, sizeof *loaded);
    int left = files.count;
    for (int before = left + 1; 0 < left && left < before;) {
        before = left;
        bool first_failure = true;
        for (int i = 0; i < files.count; i++) {
            if (!loaded[i] &&
                try_file(connection, files.names[i], files.texts[i], &first_failure, error)) {
                loaded[i] = true;
                left--;
            }
        }
    }
    free(loaded);
    return left == 0;
}

bool functions_load(PGconn *connection, struct sql_files files, const char *checksum,
                    struct pg_error *error)
{
    return pg_session_run(connection, before_load_sql, error) &&
           load_files(connection, files, error) &&
           pg_session_run(connection, after_load_sql, error) &&
           pg_session_count(connection, "UPDATE schema_functions SET checksum = $1", &checksum, 1,
                            error) >= 0;
}
