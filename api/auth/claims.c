#include "api/auth/claims.h"

#include <string.h>

bool claims_name_issuer(const json_t *claims, const char *issuer_url)
{
    const char *named = json_string_value(json_object_get(claims, "iss"));
    if (named != NULL && strcmp(named, "accounts.google.com") == 0) {
        named = "https://accounts.google.com";
    }
    return named != NULL && strcmp(named, issuer_url) == 0;
}

static bool is_ours(const json_t *value, const char *const *client_ids)
{
    for (; json_is_string(value) && *client_ids != NULL; client_ids++) {
        if (strcmp(json_string_value(value), *client_ids) == 0) {
            return true;
        }
    }
    return false;
}

/* Other audiences are tolerated only in a token that was issued to a client of ours. */
static const char *check_audience(const json_t *claims, const char *const *client_ids)
{
    const json_t *audience = json_object_get(claims, "aud");
    bool for_us = is_ours(audience, client_ids);
    for (size_t i = 0; i < json_array_size(audience); i++) {
        if (!json_is_string(json_array_get(audience, i))) {
            return "The token's audience (aud) is malformed.";
        }
        for_us = for_us || is_ours(json_array_get(audience, i), client_ids);
    }
    if (!for_us) {
        return "The token's audience (aud) is not a client id of this server.";
    }
    const json_t *party = json_object_get(claims, "azp");
    if ((party != NULL || json_array_size(audience) > 1) && !is_ours(party, client_ids)) {
        return "The token's authorized party (azp) is not a client id of this server.";
    }
    return NULL;
}

/* A JWT's times may have fractions, and as doubles they cannot overflow. */
static const char *check_times(const json_t *claims, double now_s)
{
    const json_t *issued = json_object_get(claims, "iat");
    const json_t *expires = json_object_get(claims, "exp");
    const json_t *starts = json_object_get(claims, "nbf");
    if (!json_is_number(issued) || !json_is_number(expires)) {
        return "The token lacks a time of issue (iat) or of expiry (exp).";
    }
    if (json_number_value(expires) <= now_s - CLAIMS_SKEW_S) {
        return "The token has expired (exp).";
    }
    if (json_number_value(issued) > now_s + CLAIMS_SKEW_S) {
        return "The token's time of issue (iat) is in the future.";
    }
    if (starts != NULL &&
        (!json_is_number(starts) || json_number_value(starts) > now_s + CLAIMS_SKEW_S)) {
        return "The token is not valid yet (nbf).";
    }
    return NULL;
}

static bool is_subject(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~') {
        length++;
    }
    return text[length] == '\0' && length > 0 && length <= CLAIMS_SUBJECT_BYTES_MAX;
}

const char *claims_check(const json_t *claims, const char *const *client_ids, int64_t now_s,
                         char subject[CLAIMS_SUBJECT_BYTES_MAX + 1])
{
    const char *fault = check_audience(claims, client_ids);
    if (fault == NULL) {
        fault = check_times(claims, (double)now_s);
    }
    if (fault != NULL) {
        return fault;
    }
    const char *named = json_string_value(json_object_get(claims, "sub"));
    if (named == NULL || !is_subject(named)) {
        return "The token's subject (sub) is not 1 to 255 printable ASCII characters.";
    }
    memcpy(subject, named, strlen(named) + 1);
    return NULL;
}
