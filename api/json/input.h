/* Reads what clients send. Each reader returns false, or NULL, with the problem filled in. A field
 * that is null counts as absent, and fields that nobody asks for are ignored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/json/problem.h"
#include "lobby/accounts/responsible_gaming.h"

enum {
    INPUT_DEPTH_MAX = 16,
    INPUT_REFERENCE_MAX = 255,
    INPUT_NOTE_CHARACTERS_MAX = 500,
};

json_t *input_object(const char *text, size_t bytes, struct problem *problem);

/* NULL if it is absent. */
const json_t *input_field(const json_t *object, const char *key);

/* An optional field that is absent leaves `*out` alone. */
enum need {
    OPTIONAL,
    REQUIRED,
};

bool input_text(const json_t *object, const char *key, enum need need, const char **out,
                struct problem *problem);
bool input_integer(const json_t *object, const char *key, enum need need, int64_t *out,
                   struct problem *problem);
bool input_flag(const json_t *object, const char *key, enum need need, bool *out,
                struct problem *problem);
bool input_within(const json_t *object, const char *key, int64_t least, int64_t most, int64_t *out,
                  struct problem *problem);
bool input_amount(const json_t *object, const char *key, int64_t *out, struct problem *problem);

/* An amount above zero. */
bool input_payment(const json_t *object, const char *key, int64_t *out, struct problem *problem);

/* Another system's name for something: one line of 1 to INPUT_REFERENCE_MAX bytes. */
bool input_reference(const json_t *object, const char *key, enum need need, const char **out,
                     struct problem *problem);

bool input_id(const json_t *object, const char *key, enum id_kind kind, enum need need,
              int64_t *out, struct problem *problem);

/* An amount from a query parameter, which is NULL if it is absent or cannot be decoded. */
bool input_amount_text(const char *text, const char *key, int64_t *out, struct problem *problem);

/* Reads `birth_date` and `region`. */
bool input_verification(const json_t *object, struct verification *verification,
                        struct problem *problem);

/* What a player writes for others to read. An optional one that is blank counts as absent. */
bool input_remark(const json_t *body, const char *key, enum need need, size_t characters_max,
                  const char **out, struct problem *problem);

/* A report about another player: `player_id`, and a `note` if any. */
bool input_complaint(const json_t *body, int64_t *accused_id, const char **note,
                     struct problem *problem);
