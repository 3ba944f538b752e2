#include "ledger/pg/migrate.h"

#include <stdio.h>
#include <string.h>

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
