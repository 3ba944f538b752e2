/* What PostgreSQL's errors and notices mean for a caller, and how to word them safely. */
#pragma once

#include <stdbool.h>

#include <libpq-fe.h>

#include "ledger/pg/pool.h"
#include "ledger/pg/session.h"

#define PG_UNREPLICATED_MESSAGE "the commit was not confirmed by the synchronous standby"

/* Control characters become spaces, so the text is always one line. */
__attribute__((format(printf, 2, 3))) void pg_error_set(struct pg_error *error, const char *format,
                                                        ...);

/* The primary message of `result`, or else libpq's own words about `connection`. DETAIL is left
 * out because it quotes rows. `result` may be NULL. */
void pg_error_describe(struct pg_error *error, const PGconn *connection, const PGresult *result);

bool pg_result_succeeded(const PGresult *result);

/* "" if there is none, or no result. */
const char *pg_result_sqlstate(const PGresult *result);

/* PG_REJECTED or PG_UNAVAILABLE. */
enum pg_status pg_failure_status(const PGresult *failure);

/* Whether the statement would keep failing on this connection, but might not on a new one. */
bool pg_failure_needs_reconnect(const PGresult *failure);

/* Keeps the connection's notices off standard error. If one says that a commit stopped waiting
 * for its standby, sets `*unreplicated`: the commit's own result still claims success.
 * `unreplicated` may be NULL. */
void pg_notices_watch(PGconn *connection, bool *unreplicated);
