/* Answers a request with what a worker writes, as it is written.
 *
 * The head goes out with the first piece, so a failure before that is a 503. A later one cuts the
 * connection without the last chunk. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "api/rest/request.h"
#include "ledger/pg/session.h"

struct download_file {
    const char *name; /* these three are static text */
    const char *extension;
    const char *content_type;
    /* Runs on a thread. */
    bool (*write)(PGconn *connection, const void *subject, FILE *out, struct pg_error *error);
    const void *subject; /* is copied */
    size_t subject_bytes;
};

/* Ends the request, as a reply does. */
void download_start(struct rest_request *request, struct download_file file);
