/* A token is parsed, its claims are checked, and only then is its issuer's key asked for: one that
 * would be refused anyway causes no request. The verdict is delivered from the close callback of a
 * handle of the check's own, which comes once, from the loop, and even after issuers_close. */
#include "api/auth/issuers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/auth/jwt.h"
#include "api/auth/key_cache.h"
#include "api/client/http_client.h"
#include "api/client/url.h"
#include "engine/base/digest.h"
#include "engine/base/memory.h"

struct issuer {
    char *url;
    char **client_ids;
    struct key_cache *keys;
};

struct issuers {
    uv_loop_t *loop;
    struct http_client *client;
    struct key_timing timing;
    bool closed;
    size_t count;
    struct issuer list[];
};

struct id_token_check {
    uv_idle_t ending;
    const struct issuer *issuer;
    struct jwt_proof proof;
    char subject[CLAIMS_SUBJECT_BYTES_MAX + 1];
    char digest[DIGEST_SIZE];
    int64_t refused_from_s;
    struct key_lookup lookup;
    struct id_token_verdict verdict;
    void (*done)(void *context, const struct id_token_verdict *verdict);
    void *context;
};

bool issuer_url_valid(const char *url)
{
    enum url_kind kind = url_kind(url);
    if (kind != URL_HTTPS && kind != URL_LOOPBACK_HTTP) {
        return false;
    }
    const char *authority = strstr(url, "://") + strlen("://");
    size_t authority_length = strcspn(authority, "/");
    return authority_length > 0 && memchr(authority, '@', authority_length) == NULL &&
           strpbrk(url, "?#") == NULL;
}

static void on_ended(uv_handle_t *handle)
{
    struct id_token_check *check = handle->data;
    check->done(check->context, &check->verdict);
    free(check);
}

static void end(struct id_token_check *check, enum id_token_status status, const char *detail)
{
    check->verdict = (struct id_token_verdict){.status = status, .detail = detail};
    if (status == ID_TOKEN_OK) {
        check->verdict.issuer = check->issuer->url;
        check->verdict.subject = check->subject;
        hex_write(check->digest, check->proof.digest, sizeof check->proof.digest);
        check->verdict.digest = check->digest;
        check->verdict.refused_from_s = check->refused_from_s;
    }
    uv_close((uv_handle_t *)&check->ending, on_ended);
}

static void on_key(void *context, enum key_lookup_result answer, EVP_PKEY *key)
{
    struct id_token_check *check = context;
    switch (answer) {
    case KEY_FOUND:
        if (jwt_signed_by(&check->proof, key)) {
            end(check, ID_TOKEN_OK, "The token is good.");
        } else {
            end(check, ID_TOKEN_REFUSED, "The token's signature is wrong.");
        }
        break;
    case KEY_NOT_FOUND:
        end(check, ID_TOKEN_REFUSED, "The token's key (kid) is not one that its issuer publishes.");
        break;
    case KEY_UNREACHABLE:
        end(check, ID_TOKEN_UNAVAILABLE, "The issuer's keys could not be fetched.");
        break;
    case KEY_QUEUE_FULL:
        end(check, ID_TOKEN_UNAVAILABLE, "Too many tokens are waiting for the issuer's keys.");
        break;
    case KEY_CLOSED:
        end(check, ID_TOKEN_UNAVAILABLE, "The server is shutting down.");
        break;
    }
}

static const char *read_claims(const struct issuers *issuers, const json_t *claims,
                               struct id_token_check *check)
{
    for (size_t i = 0; i < issuers->count; i++) {
        const struct issuer *issuer = &issuers->list[i];
        if (claims_name_issuer(claims, issuer->url)) {
            check->issuer = issuer;
            return claims_check(claims, (const char *const *)issuer->client_ids, time(NULL),
                                check->subject);
        }
    }
    return "The token's issuer (iss) is not one that this server accepts.";
}

void issuers_verify(struct issuers *issuers, const char *id_token,
                    void (*done)(void *context, const struct id_token_verdict *verdict),
                    void *context)
{
    struct id_token_check *check = memory_zeroed(1, sizeof *check);
    check->done = done;
    check->context = context;
    uv_idle_init(issuers->loop, &check->ending);
    check->ending.data = check;
    if (issuers->closed) {
        on_key(check, KEY_CLOSED, NULL);
        return;
    }
    json_t *claims = NULL;
    const char *fault = jwt_parse(id_token, strlen(id_token), &check->proof, &claims);
    if (fault == NULL) {
        fault = read_claims(issuers, claims, check);
        check->refused_from_s = fault == NULL ? claims_refused_from_s(claims) : 0;
        json_decref(claims);
    }
    if (fault != NULL) {
        end(check, ID_TOKEN_REFUSED, fault);
        return;
    }
    check->lookup =
        (struct key_lookup){.kid = check->proof.kid, .context = check, .answer = on_key};
    key_cache_find(check->issuer->keys, &check->lookup);
}

struct origin_search {
    uv_idle_t ending;
    const struct key_cache *keys; /* NULL if there is no such issuer */
    struct key_lookup lookup;
    void (*done)(void *context, const char *origin);
    void *context;
};

static void on_search_ended(uv_handle_t *handle)
{
    struct origin_search *search = handle->data;
    search->done(search->context, search->keys != NULL ? key_cache_token_origin(search->keys) : "");
    free(search);
}

static void on_any_key(void *context, enum key_lookup_result answer, EVP_PKEY *key)
{
    (void)answer;
    (void)key;
    uv_close((uv_handle_t *)&((struct origin_search *)context)->ending, on_search_ended);
}

/* The discovery document is read on the way to the keys, which the sign-in will need next. */
void issuers_find_token_origin(struct issuers *issuers, size_t index,
                               void (*done)(void *context, const char *origin), void *context)
{
    struct origin_search *search = memory_zeroed(1, sizeof *search);
    search->lookup = (struct key_lookup){.context = search, .answer = on_any_key};
    search->done = done;
    search->context = context;
    uv_idle_init(issuers->loop, &search->ending);
    search->ending.data = search;
    if (issuers->closed || index >= issuers->count) {
        on_any_key(search, KEY_CLOSED, NULL);
        return;
    }
    search->keys = issuers->list[index].keys;
    key_cache_find(issuers->list[index].keys, &search->lookup);
}

static char *copy_text(const char *text)
{
    return memcpy(memory_zeroed(1, strlen(text) + 1), text, strlen(text) + 1);
}

static char **copy_list(const char *const *texts)
{
    size_t count = 0;
    while (texts[count] != NULL) {
        count++;
    }
    char **copy = memory_zeroed(1, (count + 1) * sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = copy_text(texts[i]);
    }
    return copy;
}

struct issuers *
issuers_new(uv_loop_t *loop, const struct issuer_config *configs, size_t count,
            void (*on_error)(void *context, const char *issuer, const char *message), void *context)
{
    struct issuers *issuers = memory_zeroed(1, sizeof *issuers + count * sizeof *issuers->list);
    issuers->loop = loop;
    issuers->client = http_client_new(loop);
    issuers->timing = key_timing_default;
    issuers->count = count;
    for (size_t i = 0; i < count; i++) {
        assert(issuer_url_valid(configs[i].url));
        struct issuer *issuer = &issuers->list[i];
        issuer->url = copy_text(configs[i].url);
        issuer->client_ids = copy_list(configs[i].client_ids);
        issuer->keys = key_cache_new(&(struct key_cache_options){
            .loop = loop,
            .client = issuers->client,
            .issuer_url = issuer->url,
            .timing = &issuers->timing,
            .on_error = on_error,
            .context = context,
        });
    }
    return issuers;
}

void issuers_set_timing(struct issuers *issuers, const struct key_timing *timing)
{
    issuers->timing = *timing;
}

void issuers_close(struct issuers *issuers)
{
    if (issuers->closed) {
        return;
    }
    issuers->closed = true;
    for (size_t i = 0; i < issuers->count; i++) {
        key_cache_close(issuers->list[i].keys);
    }
    http_client_close(issuers->client);
}

void issuers_free(struct issuers *issuers)
{
    if (issuers == NULL) {
        return;
    }
    for (size_t i = 0; i < issuers->count; i++) {
        struct issuer *issuer = &issuers->list[i];
        key_cache_free(issuer->keys);
        for (char **id = issuer->client_ids; *id != NULL; id++) {
            free(*id);
        }
        free(issuer->client_ids);
        free(issuer->url);
    }
    http_client_free(issuers->client);
    free(issuers);
}
