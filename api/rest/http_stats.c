#include "api/rest/http_stats.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/digest.h"

struct request_log request_log_begin(int64_t now_ms)
{
    /* Random, so that nodes need not agree on ids, and a client cannot count our requests. */
    struct request_log log = {.began_ms = now_ms};
    (void)snprintf(log.id, sizeof log.id, "r_%016" PRIx64, random_number());
    return log;
}

void refusals_add(struct refusal_counts *refusals, const char *code, uint64_t count)
{
    size_t at = 0;
    while (at < refusals->length &&
           strncmp(refusals->codes[at].code, code, REFUSAL_CODE_SIZE - 1) != 0) {
        at++;
    }
    if (at == REFUSAL_CODES_MAX) {
        at--;
    } else if (at == refusals->length) {
        (void)snprintf(refusals->codes[at].code, REFUSAL_CODE_SIZE, "%s",
                       ++refusals->length < REFUSAL_CODES_MAX ? code : "other");
    }
    refusals->codes[at].count += count;
}

void http_stats_add_reply(struct http_stats *stats, const struct sent_reply *reply)
{
    stats->replies[reply->status / 100]++;
    histogram_add(&stats->reply_ms, reply->took_ms);
    if (reply->code != NULL) {
        refusals_add(&stats->http_refusals, reply->code, 1);
    }
}

void http_stats_add_net(struct http_stats *stats, const struct net_counters *counters)
{
    for (enum net_problem problem = NET_PROBLEM_NONE + 1; problem < NET_PROBLEM_COUNT; problem++) {
        const struct net_problem_entry *entry = net_problem_describe(problem);
        stats->replies[entry->status / 100] += counters->by_problem[problem];
        refusals_add(&stats->http_refusals, entry->code, counters->by_problem[problem]);
    }
}
