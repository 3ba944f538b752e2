/* The one table of what a client can send over the socket. */
#pragma once

#include "api/net/websocket.h"
#include "api/session.h"

void messages_handle(struct session *session, const struct websocket_message *message);
