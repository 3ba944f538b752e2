#include "ops/loadgen/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "ops/loadgen/duel.h"

struct call {
    struct player *player;
    void (*on_reply)(struct player *player, const json_t *reply);
    char url[2 * LOAD_TEXT_SIZE];
};

const char *reply_field(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static void on_response(void *context, const struct http_response *response, const char *error)
{
    struct call *call = context;
    struct buffer why = {0};
    json_t *reply =
        response != NULL ? json_loadb(response->body, response->body_bytes, 0, NULL) : NULL;
    if (response == NULL) {
        buffer_printf(&why, "%s: %s", call->url, error);
    } else if (response->status == 429) {
        buffer_printf(&why, "the server limits our rate; start it with --rate-limits off");
    } else if (response->status >= 300 || reply == NULL) {
        buffer_printf(&why, "%s answered %d %s", call->url, response->status,
                      reply != NULL ? reply_field(reply, "code") : "without JSON");
    } else {
        call->on_reply(call->player, reply);
    }
    if (why.bytes > 0) {
        duel_lose(call->player->duel, buffer_text(&why));
    }
    buffer_release(&why);
    json_decref(reply);
    free(call);
}

void player_call(struct player *player, json_t *body,
                 void (*on_reply)(struct player *player, const json_t *reply), const char *path,
                 ...)
{
    char filled[LOAD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, path);
    (void)vsnprintf(filled, sizeof filled, path, arguments);
    va_end(arguments);

    struct load *load = player->duel->load;
    struct call *call = memory_zeroed(1, sizeof *call);
    *call = (struct call){.player = player, .on_reply = on_reply};
    (void)snprintf(call->url, sizeof call->url, "%s%s", load->plan->url, filled);
    char bearer[sizeof "Bearer " + sizeof player->token];
    (void)snprintf(bearer, sizeof bearer, "Bearer %s", player->token);
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);

    struct net_client_request request = {
        .method = text != NULL ? "POST" : "GET",
        .url = call->url,
        .headers = &(struct http_header){"Authorization", bearer},
        .header_count = player->token[0] != '\0',
        .content_type = text != NULL ? "application/json" : NULL,
        .body = text,
        .body_bytes = text != NULL ? strlen(text) : 0,
    };
    net_client_fetch(load->net, &request, on_response, call);
    free(text);
}
