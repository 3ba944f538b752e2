/* A table that is not open: finds out whose the match is, and opens it, redirects its requests,
 * or keeps them waiting for an adoption. */
#pragma once

#include "lobby/host/record.h"
#include "lobby/host/table.h"

void arrival_advance(struct table *table);
void arrival_loaded(struct table *table, const struct record *record);
