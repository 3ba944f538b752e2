/* The statements prepared on one connection, by the address of their SQL. NULL is the empty set. */
#pragma once

struct pg_prepared;

/* The statement's name on the server, or NULL. */
const char *pg_prepared_find(struct pg_prepared *set, const char *sql);

/* Returns a name that no other statement in the set has. */
const char *pg_prepared_add(struct pg_prepared **set, const char *sql);

/* Takes back the latest pg_prepared_add, when the server has refused the statement. */
void pg_prepared_remove(struct pg_prepared **set, const char *sql);

void pg_prepared_clear(struct pg_prepared **set);
