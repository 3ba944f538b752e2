/* Turns the runtime's outgoing messages into JSON, and sends them. */
#pragma once

#include "api/rest/rate_limits.h"
#include "api/ws/sessions.h"
#include "lobby/runtime/runtime.h"

struct outbound {
    const struct sessions *sessions;
    const char *socket_url;
    struct limiter *message_rate; /* charged for long states and hints */
};

/* Encodes it once for all `socket_ids`, unless each may see something else. */
void outbound_send(const struct outbound *outbound, const uint64_t *socket_ids, size_t count,
                   const struct outgoing *outgoing);

/* Refuses a request with the same message as the runtime would. */
void outbound_refuse(const struct outbound *outbound, const struct session *session,
                     const struct match_request *request, const struct problem *problem);

/* The message as someone with no seat may see it. Free it. */
char *outbound_spectator_text(const struct outbound *outbound, const struct outgoing *outgoing);
