#include "ledger/pg/schema.h"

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

bool schema_migrate(const char *url, int *applied, struct pg_error *error)
{
    PGconn *connection = pg_session_open(url, error);
    if (connection == NULL) {
        return false;
    }
    bool ok = migrate_run(connection, schema_migrations(), applied, error);
    PQfinish(connection);
    return ok;
}
