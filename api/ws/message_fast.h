/* Nearly every message is a move or a pong, and building a JSON tree for one costs more than
 * judging it. This reads the plain ones in place. Pure. */
#pragma once

#include <stdbool.h>

#include "api/ws/message.h"

/* On true, `message` is what message_parse would give, less its JSON. False says nothing about the
 * text: anything unusual, such as an escape or another field, is left to message_parse. */
bool skim_message(const struct websocket_message *raw, struct message *message);
