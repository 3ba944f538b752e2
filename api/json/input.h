/* Reads what clients send. Each reader returns false, or NULL, with the problem filled in. A field
 * that is null counts as absent, and fields that nobody asks for are ignored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/json/problem.h"
#include "lobby/seating/region.h"
#include "lobby/seating/roster.h"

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

/* One without a birth date or a region withdraws a verification. */
struct verification {
    int64_t player_id;
    const char *birth_date;
    char region[REGION_SIZE];
};

/* Reads `birth_date` and `region`. */
bool input_verification(const json_t *object, struct verification *verification,
                        struct problem *problem);

/* What a player writes for others to read. An optional one that is blank counts as absent. */
bool input_user_text(const json_t *body, const char *key, enum need need, size_t characters_max,
                     const char **out, struct problem *problem);

/* A report about another player: `player_id`, and a `note` if any. */
bool input_complaint(const json_t *body, int64_t *accused_id, const char **note,
                     struct problem *problem);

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
