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

/* Returns how many rows the statement gave, or -1. */
static int count_rows(PGconn *connection, const char *sql, const char *const *params, int count,
                      struct pg_error *error)
{
    PGresult *result = pg_session_query(connection, sql, params, count, error);
    if (result == NULL) {
        return -1;
    }
    int rows = PQntuples(result);
    PQclear(result);
    return rows;
}

/* Judges the database's migration number `index`, which it knows as `recorded`. */
static enum migrate_state check_one(PGconn *connection, struct migrate_list list, int index,
                                    const char *recorded, struct pg_error *error)
{
    if (list.names[index] == NULL) {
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
    int same = count_rows(connection, same_sql, params, 2, error);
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
static enum migrate_state check_recorded(PGconn *connection, struct migrate_list list, int *done,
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

enum migrate_state migrate_check(PGconn *connection, struct migrate_list list,
                                 struct pg_error *error)
{
    int exists = count_rows(connection, exists_sql, NULL, 0, error);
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
    if (state == MIGRATE_CURRENT && list.names[done] != NULL) {
        snprintf(error->text, sizeof error->text,
                 "the database is behind this program: it lacks migration %s; "
                 "run `barricade migrate`",
                 list.names[done]);
        return MIGRATE_BEHIND;
    }
    return state;
}

static bool apply(PGconn *connection, const char *name, const char *text, struct pg_error *error)
{
    struct pg_error cause;
    const char *params[] = {name, text};
    if (count_rows(connection, record_sql, params, 2, &cause) >= 0 &&
        pg_session_run(connection, text, &cause)) {
        return true;
    }
    snprintf(error->text, sizeof error->text, "migration %.80s failed: %.400s", name, cause.text);
    return false;
}

bool migrate_run(PGconn *connection, struct migrate_list list, const char *last_sql, int *applied,
                 struct pg_error *error)
{
    int done = 0;
    bool ok = pg_session_run(connection, begin_sql, error) &&
              check_recorded(connection, list, &done, error) == MIGRATE_CURRENT;
    int next = done;
    for (; ok && list.names[next] != NULL; next++) {
        ok = apply(connection, list.names[next], list.texts[next], error);
    }
    ok = ok && (last_sql == NULL || pg_session_run(connection, last_sql, error));
    if (ok) {
        ok = pg_session_run(connection, "COMMIT", error);
    } else {
        PQclear(PQexec(connection, "ROLLBACK"));
    }
    *applied = ok ? next - done : 0;
    return ok;
}
