/* The runtime's audience: turns its notices into socket messages. */
#pragma once

#include "lobby/runtime/audience.h"

struct api;
struct problem;
struct session;

/* To be stored as the first member of a struct api. */
struct audience outbound_audience(void);

/* The message as someone with no seat may see it. Free it. */
char *notice_for_spectators(const struct api *api, const struct notice *notice);

/* Refuses a request in the runtime's own words, without the runtime. */
void notice_refuse(const struct session *session, const struct request *request,
                   const struct problem *problem);
