#include "ledger/pg/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/failure.h"

/* Written by barricade_embed. */
extern const char *const migrations_names[];
extern const char *const migrations_texts[];

struct migrate_list schema_migrations(void)
{
    return (struct migrate_list){migrations_names, migrations_texts};
}

bool schema_check(PGconn *connection, struct pg_error *error)
{
    return migrate_check(connection, schema_migrations(), error) == MIGRATE_CURRENT;
}

static bool migrate_and_grant(PGconn *connection, const char *serve_role, int *applied,
                              struct pg_error *error)
{
    char *quoted = NULL;
    if (serve_role != NULL) {
        quoted = PQescapeLiteral(connection, serve_role, strlen(serve_role));
        if (quoted == NULL) {
            pg_error_describe(error, connection, NULL);
            return false;
        }
    }
    char *sql = NULL;
    if (asprintf(&sql, "select grant_serving(%s)", quoted != NULL ? quoted : "") < 0) {
        abort();
    }
    PQfreemem(quoted);
    bool ok = migrate_run(connection, schema_migrations(), sql, applied, error);
    free(sql);
    return ok;
}

bool schema_migrate(const char *url, const char *serve_role, int *applied, struct pg_error *error)
{
    PGconn *connection = pg_session_open(url, error);
    if (connection == NULL) {
        return false;
    }
    bool ok = migrate_and_grant(connection, serve_role, applied, error);
    PQfinish(connection);
    return ok;
}
