/* The errors that this layer finds and answers by itself. problem.c has the table. */
#pragma once

#include <stddef.h>

#include "api/net/http/http.h"

enum net_problem {
    NET_PROBLEM_NONE,
    NET_PROBLEM_MALFORMED,
    NET_PROBLEM_FRAMING,
    NET_PROBLEM_HOST,
    NET_PROBLEM_TRUNCATED,
    NET_PROBLEM_HANDSHAKE,
    NET_PROBLEM_REQUEST_TIMEOUT,
    NET_PROBLEM_BODY_SIZE,
    NET_PROBLEM_TARGET_SIZE,
    NET_PROBLEM_EXPECTATION,
    NET_PROBLEM_UPGRADE,
    NET_PROBLEM_HEADER_SIZE,
    NET_PROBLEM_BAD_REPLY,
    NET_PROBLEM_CONNECTIONS,
    NET_PROBLEM_REPLY_TIMEOUT,
    NET_PROBLEM_SHUTTING_DOWN,
    NET_PROBLEM_VERSION,
    NET_PROBLEM_COUNT,
};

struct net_problem_entry {
    int status;
    const char *code;
    const char *detail;
};

const struct net_problem_entry *net_problem_describe(enum net_problem problem);

enum {
    NET_PROBLEM_BODY_BYTES = 384
};

/* The RFC 9457 response, which points into `body`. */
struct http_response net_problem_response(enum net_problem problem,
                                          char body[NET_PROBLEM_BODY_BYTES]);
