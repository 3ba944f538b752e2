/* What a new connection runs first, so that no setting of the server, database or role can cancel
 * or change our statements. Each function returns SQL, for free. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <libpq-fe.h>

char *pg_setup_common(const PGconn *connection);

/* The common settings, those of a pool, and a LISTEN unless `channel` is NULL. Its last result is
 * the backend's pid, which libpq does not know behind a pooler.
 * It fails while the backend `predecessor_pid`, if not 0, is stuck in a commit, and with
 * `needs_durability` on a server that could lose one. */
char *pg_setup_pooled(PGconn *connection, uint64_t answer_ms, const char *channel,
                      int predecessor_pid, bool needs_durability);
