/* A table that is not open: finds out whose the match is, and opens it, redirects its requests,
 * or keeps them waiting for an adoption. */
#pragma once

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/store.h"

void owner_lookup_advance(struct table *table);
void owner_lookup_loaded(struct table *table, const struct match_record *record);
