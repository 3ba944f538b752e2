/* Writes the parameters of the schema's functions. Each result is for free().
 *
 * These are printed, not built as JSON trees: they are on the path of every move, and hold only
 * numbers and our own names, never a user's text. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/runtime/store.h"

/* For append_events. */
char *encode_events(struct write *const *writes, size_t count);

/* For commit_batch. */
char *encode_transitions(struct write *const *writes, size_t count);

/* For change_seating. */
char *encode_lobby(const struct roster *roster, int64_t owner);

/* A bigint[]. */
char *encode_ids(const int64_t *ids, size_t count);

/* A match_query[], for load_matches_to_run. */
char *encode_queries(const struct match_query *queries, size_t count);
