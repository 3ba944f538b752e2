/* Carries out a socket's messages, within its sender's rate. */
#pragma once

#include "api/net/websocket.h"
#include "api/socket/session.h"

void dispatch_message(struct session *session, const struct websocket_message *raw);
