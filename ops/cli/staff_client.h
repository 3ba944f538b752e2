/* A server's staff routes, for commands. Calls block. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include "api/client/rest_client.h"
#include "ops/config/settings.h"

enum {
    STAFF_CLIENT_URL_SIZE = 512
};

/* The http or https address of the server that the settings name. */
void staff_client_base_url(const struct settings *settings, char url[STAFF_CLIENT_URL_SIZE]);

/* POSTs `body`, which it takes, to /v1/staff/`path`, or GETs if that is NULL. Returns the reply, or
 * NULL after saying what went wrong. */
json_t *staff_client_call(const struct settings *settings, const char *path, json_t *body);

/* Prints a server's text without its control characters, which a terminal would obey. */
void staff_client_print(FILE *out, const char *text);
