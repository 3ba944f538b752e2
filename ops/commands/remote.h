/* A server's staff routes, for commands. Calls block. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include "ops/settings/settings.h"

enum {
    REMOTE_URL_SIZE = 512
};

/* The http or https address of the server that the settings name. */
void remote_base_url(const struct settings *settings, char url[REMOTE_URL_SIZE]);

/* POSTs `body`, which it takes, to /v1/staff/`path`, or GETs if that is NULL. Returns the reply, or
 * NULL after saying what went wrong. */
json_t *remote_call(const struct settings *settings, const char *path, json_t *body);

/* A string field of a reply, or "". */
const char *remote_text(const json_t *object, const char *key);

/* Prints a server's text without its control characters, which a terminal would obey. */
void remote_print(FILE *out, const char *text);
