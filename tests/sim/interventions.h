/* What operators order, in the tables: migrations/functions/interventions.sql. */
#pragma once

#include <stdbool.h>

#include "tests/sim/tables.h"

/* It begins now. */
void interventions_add(struct tables *tables, struct intervention_row row);

/* Whether it is about this match, under its present owner. */
bool intervention_covers(const struct intervention_row *row, const struct match_row *match);

/* Fills in the reply's interventions, which the caller frees. */
void interventions_direct(const struct tables *tables, int64_t node, struct lease_reply *reply);
