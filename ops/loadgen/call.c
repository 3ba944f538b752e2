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

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct call *call = context;
    struct buffer why = {0};
    const json_t *reply = response->json;
    if (response->error != NULL) {
        buffer_printf(&why, "%s: %s", call->url, response->error);
    } else if (response->status == 429) {
        buffer_printf(&why, "the server limits our rate; start it with --rate-limits off");
    } else if (response->status >= 300 || reply == NULL) {
        buffer_printf(&why, "%s answered %d %s", call->url, response->status,
                      reply != NULL ? rest_client_text(reply, "code") : "without JSON");
    } else {
        call->on_reply(call->player, reply);
    }
    if (why.bytes > 0) {
        duel_lose(call->player->duel, buffer_text(&why));
    }
    buffer_release(&why);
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
    const char *token = player->token[0] != '\0' ? player->token : NULL;
    rest_client_send(load->http, call->url, token, body, on_response, call);
}
