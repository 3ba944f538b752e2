/* Authenticates a socket. Its later messages wait, in order, until the token has been looked up. */
#pragma once

#include "api/session.h"

void door_admit(struct session *session, const char *token);
