/* When each request of a live match may be answered, and what it then does. */
#pragma once

#include "lobby/runtime/live_match.h"

/* Stamps the request with its time of receipt and queues it, or refuses it if too many wait. */
void requests_add(struct live_match *live, const struct match_request *request);
void requests_refuse(struct live_match *live, const struct match_request *request,
                     enum refusal refusal);

/* Within an advance of an open match: answers, in order, all that need wait no longer. */
void requests_serve(struct live_match *live);

/* Queues an attach for each seated socket, by which it learns where the match goes. */
void requests_reattach_all(struct live_match *live);

/* Each answers from a record. Requests that came after it was asked for wait for the next one. */
void requests_refuse_all(struct live_match *live, enum refusal refusal);
void requests_answer_strangers(struct live_match *live, const struct roster *roster);

void requests_redirect(struct live_match *live, const char *socket_url);
void requests_drop_closed(struct live_match *live);
