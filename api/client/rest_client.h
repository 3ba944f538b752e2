/* JSON requests to a Barricade server, for the commands and the load generator. */
#pragma once

#include <jansson.h>

#include "api/client/http_client.h"

/* Lives only as long as the callback it is given to. */
struct rest_client_reply {
    const char *error; /* why there was no response, for a person; otherwise NULL */
    int status;
    json_t *json; /* NULL unless the body is JSON */
};

/* POSTs `body`, which it takes, or GETs if that is NULL. `token` may be NULL. `done` fires as for
 * http_client_send. */
void rest_client_send(struct http_client *client, const char *url, const char *token, json_t *body,
                      void (*done)(void *context, const struct rest_client_reply *reply),
                      void *context);

/* A field of a reply: "" or 0 if there is none of that type. */
const char *rest_client_text(const json_t *object, const char *key);
int64_t rest_client_number(const json_t *object, const char *key);
