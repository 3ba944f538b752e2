/* Reads what clients send. Each reader returns false, or NULL, with the problem filled in. A field
 * that is null counts as absent, and fields that nobody asks for are ignored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <jansson.h>

#include "api/problem.h"

enum {
    INPUT_DEPTH_MAX = 16
};

json_t *input_object(const char *text, size_t bytes, struct problem *problem);

/* An optional field that is absent leaves `*out` alone. */
enum need {
    OPTIONAL,
    REQUIRED,
};

bool input_text(const json_t *object, const char *key, enum need need, const char **out,
                struct problem *problem);
bool input_integer(const json_t *object, const char *key, enum need need, int64_t *out,
                   struct problem *problem);
bool input_flag(const json_t *object, const char *key, bool *out, struct problem *problem);
bool input_amount(const json_t *object, const char *key, int64_t *out, struct problem *problem);

/* The same for a query parameter, which is NULL if it is absent or cannot be decoded. */
bool input_amount_text(const char *text, const char *key, int64_t *out, struct problem *problem);
