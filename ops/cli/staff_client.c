#include "ops/cli/staff_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/client/client.h"
#include "engine/base/text.h"

struct call {
    struct net_client *client;
    const char *base_url;
    bool has_effect;
    json_t *reply;
};

void staff_client_base_url(const struct settings *settings, char url[STAFF_CLIENT_URL_SIZE])
{
    const char *given = settings->public_url;
    if (given == NULL) {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "%s://%s",
                       settings->tls_cert != NULL ? "https" : "http", settings->listen);
    } else if (strncmp(given, "ws", strlen("ws")) == 0) {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "http%s", given + strlen("ws"));
    } else {
        (void)snprintf(url, STAFF_CLIENT_URL_SIZE, "%s", given);
    }
}

const char *staff_client_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

void staff_client_print(FILE *out, const char *text)
{
    text_print(out, text, '?');
}

static void explain(const struct call *call, const struct http_response *response,
                    const json_t *problem)
{
    const char *code = staff_client_text(problem, "code");
    if (code[0] == '\0') {
        (void)fprintf(stderr, "barricade: %s answered %d, and not as Barricade does; check --url\n",
                      call->base_url, response->status);
        return;
    }
    (void)fputs("barricade: ", stderr);
    staff_client_print(stderr, response->status == 401
                                   ? "The staff token is wrong, expired or revoked."
                                   : staff_client_text(problem, "detail"));
    (void)fputs(" (", stderr);
    staff_client_print(stderr, code);
    (void)fputs(")\n", stderr);
}

static void on_response(void *context, const struct http_response *response, const char *error)
{
    struct call *call = context;
    json_t *json =
        response != NULL ? json_loadb(response->body, response->body_bytes, 0, NULL) : NULL;
    if (response == NULL) {
        (void)fprintf(stderr, "barricade: no answer from %s: %s\n", call->base_url, error);
    } else if (response->status == 200 && json_is_object(json)) {
        call->reply = json_incref(json);
    } else {
        explain(call, response, json);
    }
    if (call->has_effect && (response == NULL || response->status >= 500)) {
        (void)fputs("It may have been done all the same; look before you repeat it.\n", stderr);
    }
    json_decref(json);
    net_client_close(call->client, NULL, NULL);
}

json_t *staff_client_call(const struct settings *settings, const char *path, json_t *body)
{
    char base_url[STAFF_CLIENT_URL_SIZE];
    staff_client_base_url(settings, base_url);
    char *url = NULL;
    char *bearer = NULL;
    uv_loop_t loop;
    if (asprintf(&url, "%s/v1/staff/%s", base_url, path) < 0 ||
        asprintf(&bearer, "Bearer %s", settings->staff_token) < 0 || uv_loop_init(&loop) != 0) {
        abort();
    }
    char *text = json_dumps(body, JSON_COMPACT);
    struct net_client_request request = {
        .method = text != NULL ? "POST" : "GET",
        .url = url,
        .headers = &(struct http_header){"Authorization", bearer},
        .header_count = 1,
        .content_type = text != NULL ? "application/json" : NULL,
        .body = text,
        .body_bytes = text != NULL ? strlen(text) : 0,
    };
    struct call call = {net_client_new(&loop), base_url, .has_effect = text != NULL};
    net_client_fetch(call.client, &request, on_response, &call);
    uv_run(&loop, UV_RUN_DEFAULT);

    net_client_free(call.client);
    uv_loop_close(&loop);
    json_decref(body);
    free(text);
    free(bearer);
    free(url);
    return call.reply;
}
