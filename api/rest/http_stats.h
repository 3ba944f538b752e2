/* What the public listener has answered and refused, for metrics and the log. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "api/net/counters.h"
#include "lobby/runtime/histogram.h"

enum {
    REQUEST_ID_SIZE = 19,
    REFUSAL_CODES_MAX = 128, /* more than there are; any beyond would count as "other" */
    REFUSAL_CODE_SIZE = 40,
    STATUS_CLASSES = 6,
};

/* What is known of one request. It never holds a client's own text. */
struct request_log {
    char id[REQUEST_ID_SIZE]; /* the reply's X-Request-Id */
    int64_t began_ms;
    const char *method; /* these two are the route's, or NULL if there is none */
    const char *route;
    int64_t match_id; /* these three may be 0 */
    int64_t player_id;
    int64_t member_id;
};

struct sent_reply {
    const struct request_log *log;
    int status;
    const char *code; /* of a refusal, or NULL */
    int64_t took_ms;
};

/* Starts zeroed. */
struct refusal_counts {
    struct {
        char code[REFUSAL_CODE_SIZE];
        uint64_t count;
    } codes[REFUSAL_CODES_MAX];
    size_t length;
};

struct http_stats {
    uint64_t replies[STATUS_CLASSES]; /* by the first digit of the status */
    struct histogram reply_ms;
    struct refusal_counts http_refusals;
    struct refusal_counts socket_refusals;
};

struct request_log request_log_begin(int64_t now_ms);

void refusals_add(struct refusal_counts *refusals, const char *code, uint64_t count);

void http_stats_add_reply(struct http_stats *stats, const struct sent_reply *reply);

/* Adds the requests that api/net refused by itself. */
void http_stats_add_net(struct http_stats *stats, const struct net_counters *counters);
