/* What can be wrong with a request or a socket message, besides the refusals of a lobby. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "lobby/refusal.h"

enum problem_kind {
    PROBLEM_BAD_JSON,
    PROBLEM_BAD_FIELD,
    PROBLEM_BAD_AMOUNT,
    PROBLEM_BAD_USERNAME,
    PROBLEM_BAD_CURSOR,
    PROBLEM_BAD_KEY,
    PROBLEM_UNKNOWN_TYPE,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_TOKEN_EXPIRED,
    PROBLEM_ALREADY_AUTHENTICATED,
    PROBLEM_FORMAT_NOT_STAKED,
    PROBLEM_NO_ROUTE,
    PROBLEM_WRONG_METHOD,
    PROBLEM_KEY_REUSED,
    PROBLEM_INTERNAL,
    PROBLEM_UNAVAILABLE,
    PROBLEM_BUSY,
};

enum {
    PROBLEM_DETAIL_SIZE = 200
};

struct problem {
    int status;
    const char *code;
    char detail[PROBLEM_DETAIL_SIZE];
};

struct problem problem_of(enum problem_kind kind);
struct problem problem_of_refusal(enum refusal refusal);

/* With a detail of its own, which must be ASCII: never quote a client's text in it. Returns false,
 * so that a reader of input can fail in one line. */
__attribute__((format(printf, 3, 4))) bool
problem_set(struct problem *problem, enum problem_kind kind, const char *format, ...);

/* RFC 9457. */
json_t *problem_json(const struct problem *problem);
