/* What a new connection runs first, so that no setting of the server, database or role can weaken
 * what callers rely on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <libpq-fe.h>

extern const char pg_setup_common[];

/* The common settings, those of a pool, and a LISTEN unless `channel` is NULL. For free.
 * It fails while the backend `predecessor_pid`, if not 0, is stuck in a commit, and with
 * `needs_durability` on a server that could lose one. */
char *pg_setup_pooled(PGconn *connection, uint64_t answer_ms, const char *channel,
                      int predecessor_pid, bool needs_durability);
