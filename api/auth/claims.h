/* What an ID token must say, whoever signed it. Pure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CLAIMS_SKEW_S = 300,
    CLAIMS_SUBJECT_BYTES_MAX = 255
};

/* Whether `iss` is exactly `issuer_url`, or is Google's other spelling of it. */
bool claims_name_issuer(const json_t *claims, const char *issuer_url);

/* Checks all but the issuer. Returns NULL and fills `subject`, or returns a static sentence that
 * says what is wrong. `client_ids` ends with NULL. */
const char *claims_check(const json_t *claims, const char *const *client_ids, int64_t now_s,
                         char subject[CLAIMS_SUBJECT_BYTES_MAX + 1]);
