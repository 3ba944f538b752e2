/* Authenticates a socket. Its later messages wait, in order, until the token has been looked up.
 *
 * An address that is over its rate may still be a seated player's, and only the token can tell.
 * Such tokens queue apart, behind one another, and get in only if their player holds a seat. */
#pragma once

#include <stdbool.h>

#include "api/socket/session.h"

void door_admit(struct session *session, const char *token, bool within_rate);
