/* Carries out a socket's messages, within its sender's rate. */
#pragma once

#include "api/net/ws/websocket.h"
#include "api/ws/session.h"
#include "lobby/runtime/runtime.h"

void dispatch_message(struct session *session, const struct websocket_message *raw);

/* From a player, who sent it at `received`. */
void dispatch_kept_message(struct session *session, const struct websocket_message *raw,
                           struct receipt_time received);
