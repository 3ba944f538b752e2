/* What a server holds now, and what it has done since it started. */
#pragma once

#include <stdint.h>

#include "api/net/http/http.h"

struct net_counters {
    /* At this moment. */
    uint64_t connections; /* WebSockets included */
    uint64_t websockets;
    uint64_t protected_websockets;

    /* Since the start. */
    uint64_t accepted;
    uint64_t refused;      /* connections past the cap for which no room could be made */
    uint64_t requests;     /* handed to on_request */
    uint64_t problems;     /* error replies of this layer's own */
    uint64_t timeouts;     /* requests, replies and closes that took too long */
    uint64_t bad_frames;   /* WebSockets closed for breaking the protocol or the size limit */
    uint64_t slow_readers; /* WebSockets closed for falling behind */
    uint64_t evicted_http; /* these two were closed to make room at the cap */
    uint64_t evicted_websockets;
    uint64_t tls_handshakes; /* completed */
    uint64_t tls_failures;   /* connections ended for a fault in TLS, or for not speaking it */
    uint64_t messages_in;
    uint64_t messages_out;
    uint64_t bytes_in;
    uint64_t bytes_out;
    uint64_t writes; /* batches of output given to the kernel */

    uint64_t by_problem[NET_PROBLEM_COUNT]; /* adds up to `problems` */
};
