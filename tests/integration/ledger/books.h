/* Books for tests, written through the same encoders and SQL functions as a node uses. */
#pragma once

#include "lobby/runtime/store.h"
#include "tests/integration/ledger/sql.h"
#include "tests/integration/support/database.h"

/* A new sandbox in USD, where p_1 to p_8 got 10,000 each in t_1 to t_8. For PQfinish. */
PGconn *books_open(struct database *database);

/* The same, after some play. p_1 has 10,321, and the fees come to 95.
 *
 *   m_1  p_1 p_2  500  seat 0 won  t_9, t_10       m_5  p_5 p_6  free  seat 0 won
 *   m_2  p_1 p_2   99  seat 1 won  t_11, t_12      m_6  p_5 p_6   100  readying
 *   m_3  p_3 p_4  300  drawn       t_13, t_14      m_7  p_7       100  open
 *   m_4  p_3 p_4  250  playing     t_15            m_8            100  closed
 */
PGconn *books_open_busy(struct database *database);

/* A duel at 800 bps with a new id, which nobody has joined and the database does not have yet. */
struct roster books_lobby(PGconn *connection, int64_t stake);

/* Each changes `roster`, and returns whether the database took the change. */
bool books_join(PGconn *connection, struct roster *roster, int64_t player_id);
bool books_leave(PGconn *connection, struct roster *roster, int64_t player_id);

struct roster books_full_lobby(PGconn *connection, int64_t stake, int64_t first, int64_t second);

struct write books_start(PGconn *connection, const struct roster *roster);

/* No winners is a draw. */
struct write books_end(const struct roster *roster, uint32_t seq, unsigned winners);

/* `verdicts` lists the writes that must not commit, as "3 busy, 4 stale". */
void books_commit_batch(PGconn *connection, struct write *const *writes, size_t count,
                        const char *verdicts);
void books_commit(PGconn *connection, struct write write, const char *verdicts);

/* A whole match, with a `started` and an `ended` event. */
void books_play(PGconn *connection, int64_t stake, int64_t first, int64_t second, unsigned winners);
