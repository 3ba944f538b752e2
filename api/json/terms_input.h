/* Reads what a game is to be: its variant, its clock, and who else sits down. As in input.h. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "api/json/problem.h"
#include "lobby/seating/roster.h"

/* `mode` and `format`, which default to the classic duel. */
bool input_variant(const json_t *body, enum mode *mode, enum format *format,
                   struct problem *problem);

/* `clock`, which defaults to the turn's. */
bool input_clock(const json_t *body, enum clock_kind *clock, struct problem *problem);

/* `stake`, the variant and `clock`. The rest of `terms` is left alone. */
bool input_terms(const json_t *body, struct terms *terms, struct problem *problem);

/* `computers`, `seat` and `one_device`, which must suit `terms`. */
bool input_company(const json_t *body, const struct terms *terms, struct company *company,
                   struct problem *problem);
