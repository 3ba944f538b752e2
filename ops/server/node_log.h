/* The lines that a node logs of its matches and its requests. Each context is the node. */
#pragma once

#include "api/rest/http_stats.h"
#include "lobby/runtime/runtime.h"

void node_log_report(void *context, const struct report *report);
void node_log_event(void *context, const struct match *match, const struct event *event);
void node_log_answer(void *context, const struct sent_reply *answer);
