/* The lines that a node logs of its matches and its requests. */
#pragma once

#include "api/rest/http_stats.h"
#include "lobby/runtime/runtime.h"
#include "ops/log/log.h"

void node_log_report(struct log *log, const struct report *report);
void node_log_event(struct log *log, const struct match *match, const struct event *event);
void node_log_reply(struct log *log, const struct sent_reply *reply);
