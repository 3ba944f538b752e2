/* Reads and replays stored matches off the loop, since a game may have 1,500 events. */
#pragma once

#include <stdbool.h>

#include <jansson.h>
#include <libpq-fe.h>

#include "api/rest/request.h"
#include "lobby/match/match.h"
#include "lobby/runtime/runtime.h"
#include "lobby/runtime/store.h"

struct stored_match {
    struct match_record record;
    struct match match;
    json_t *view; /* as the caller sees it; NULL unless the record was found, and replays */
};

/* `matches` has one for each row, and lasts until this returns. */
typedef void (*stored_matches_fn)(struct rest_request *request, const struct stored_match *matches,
                                  int count);

/* Takes the rows of a catalog reply. */
void stored_matches_replay(struct rest_request *request, const struct runtime *runtime,
                           const char *socket_url, const PGresult *rows, stored_matches_fn done);

/* Replies with the one match, if the caller may see it. */
void stored_match_reply(struct rest_request *request, const struct stored_match *stored, int count);

/* False, with the problem, if it is missing, damaged, or private to others. */
bool stored_match_can_show(const struct rest_request *request, const struct stored_match *stored,
                           struct problem *problem);
/* To a caller with neither a seat nor its code, a private match does not exist. */
bool match_is_open_to(const struct rest_request *request, const struct roster *roster);
