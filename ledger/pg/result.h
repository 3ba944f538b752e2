/* What PostgreSQL gives back: a statement's status and rows, and its errors in words that are safe
 * to log. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <libpq-fe.h>

enum pg_status {
    PG_OK,          /* committed, on the synchronous standby too if there is one */
    PG_REJECTED,    /* rolled back because of the statement or its data */
    PG_UNAVAILABLE, /* the database is in trouble; a write may have committed, or may yet */
    PG_OVERLOADED,  /* never sent, because the queue was full */
};

/* Valid during the callback only. */
struct pg_reply {
    enum pg_status status;
    const PGresult *rows; /* in text format; NULL unless PG_OK */
    const char *sqlstate; /* "" if the server gave none */
    const char *message;  /* "" if PG_OK; never holds a parameter or a password */
    /* How long it ran, less the CPU that the loop used meanwhile: the answer may have lain unread
     * for that long. 0 for the node's own. */
    uint64_t cost_us;
};

typedef void (*pg_reply_fn)(void *context, const struct pg_reply *reply);

/* A statement's owner is this, or any other number that stands for one client. See queue.h. */
enum {
    PG_NODE = 0
};

enum {
    PG_ERROR_SIZE = 512
};

/* What went wrong, in one line for a person. Never holds a password. */
struct pg_error {
    char text[PG_ERROR_SIZE];
};

/* NULL reads as 0, false and NULL. */
int64_t pg_int(const PGresult *rows, int row, int column);
bool pg_bool(const PGresult *rows, int row, int column);
const char *pg_text(const PGresult *rows, int row, int column);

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
void pg_notices_capture(PGconn *connection, bool *unreplicated);
