/* Verifies OpenID Connect ID tokens from the issuers that the operator lists. Never blocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

struct issuer_config {
    const char *url;               /* as in the tokens' `iss`; must pass issuer_url_valid */
    const char *const *client_ids; /* NULL-terminated */
};

enum id_token_status {
    ID_TOKEN_OK,
    ID_TOKEN_REFUSED,     /* the token is at fault */
    ID_TOKEN_UNAVAILABLE, /* it could not be judged: try again later */
};

/* Lives only as long as the callback it is given to. */
struct id_token_verdict {
    enum id_token_status status;
    const char *detail;  /* static; says which check failed, and quotes nothing */
    const char *issuer;  /* as configured; NULL unless OK */
    const char *subject; /* 1 to 255 printable ASCII characters; NULL unless OK */
    /* If OK: the SHA-256 of the signed part, which no other spelling of the signature changes, and
     * a Unix time by which the token is refused as expired. */
    const char *digest; /* in hex */
    int64_t refused_from_s;
};

struct issuers;
struct key_timing;

/* https, or http on a loopback host; with no credentials, query or fragment. */
bool issuer_url_valid(const char *url);

/* Copies the configuration, and makes no request until the first sign-in. `on_error` (or NULL)
 * hears why an issuer's keys could not be had, once per attempt, in words that are safe to log. */
struct issuers *issuers_new(uv_loop_t *loop, const struct issuer_config *configs, size_t count,
                            void (*on_error)(void *context, const char *issuer,
                                             const char *message),
                            void *context);

/* Replaces the defaults of api/auth/key_cache.h. */
void issuers_set_timing(struct issuers *issuers, const struct key_timing *timing);

/* Keeps no pointer to the token. `done` fires exactly once, never inside a call to this module,
 * and may call anything but issuers_free. */
void issuers_verify(struct issuers *issuers, const char *id_token,
                    void (*done)(void *context, const struct id_token_verdict *verdict),
                    void *context);

/* Finds the origin of the token endpoint of the issuer at `index` in the configuration. It is "" if
 * there is no such issuer, or it cannot be had. `done` fires as that of issuers_verify does. */
void issuers_find_token_origin(struct issuers *issuers, size_t index,
                               void (*done)(void *context, const char *origin), void *context);

/* Fails what waits, and any later token, as unavailable. Idempotent. */
void issuers_close(struct issuers *issuers);

/* After the close, once the loop has run dry. Accepts NULL. */
void issuers_free(struct issuers *issuers);
