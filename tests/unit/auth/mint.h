/* Makes keys and tokens as an issuer would. */
#pragma once

#include <jansson.h>
#include <openssl/evp.h>

#include "api/net/buffer.h"

void mint_base64url(struct buffer *out, const void *data, size_t bytes);

/* The public half of an RSA key. */
json_t *mint_jwk(EVP_PKEY *key, const char *kid);

/* Signs any two texts with RS256. Release the result with free(). */
char *mint_token(EVP_PKEY *key, const char *header, const char *claims);

/* Reads JSON written with ' for ". */
json_t *mint_json(const char *text);

/* Applies mint_json(changes) to `object`, in which a null removes a member. Returns `object`. */
json_t *mint_change(json_t *object, const char *changes);
