/* The host's insides, shared by the files of this folder. */
#pragma once

#include <sys/queue.h>

#include "lobby/host/agenda.h"
#include "lobby/host/handover.h"
#include "lobby/host/host.h"
#include "lobby/host/lane.h"
#include "lobby/host/lease.h"
#include "lobby/host/loader.h"
#include "lobby/host/orders.h"
#include "lobby/host/table.h"
#include "lobby/host/tally.h"
#include "lobby/host/watch.h"

struct host {
    struct host_options options;
    int64_t heard_through_ms; /* the time that deadlines are judged by */
    int64_t unidentified_ms;  /* see host_await_tokens */

    struct table *tables; /* by id */
    size_t open_tables;
    size_t seats; /* of the open ones */
    struct agenda agenda;
    LIST_HEAD(, table) parked; /* waiting for the lease to vouch for more time */

    struct lane moves;
    struct lane money;
    struct loader loader;
    struct lease lease;
    struct watch watch;
    struct orders orders;
    struct handover handover;
    struct tally tally;
};

static inline int64_t host_now_ms(const struct host *host)
{
    return host->options.now_ms(host->options.context);
}

static inline uint64_t host_random(const struct host *host)
{
    return host->options.random(host->options.context);
}

static inline void host_report(const struct host *host, struct report report)
{
    host->options.report(host->options.context, &report);
}
