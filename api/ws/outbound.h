/* The runtime's transport: turns its notices into socket messages. */
#pragma once

#include "lobby/runtime/transport.h"

struct api;
struct problem;
struct session;

/* To be stored as the first member of a struct api. */
struct transport outbound_transport(void);

/* The message as someone with no seat may see it. Free it. */
char *outbound_for_spectators(const struct api *api, const struct outgoing *outgoing);

/* Refuses a request in the runtime's own words, without the runtime. */
void notice_refuse(const struct session *session, const struct match_request *request,
                   const struct problem *problem);
