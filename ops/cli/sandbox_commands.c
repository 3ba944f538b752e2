/* `barricade demo` and `load`, which play against the sandbox at --url, or else at --listen. */
#include "ops/cli/commands.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <uv.h>

#include "api/client/rest_client.h"
#include "api/client/ws_client.h"
#include "engine/base/digest.h"
#include "engine/game.h"
#include "engine/notation.h"
#include "lobby/seating/roster.h"
#include "ops/loadgen/load.h"
#include "ops/loadgen/load_match.h"

/* A blocking client for the demo. The first failure is printed and sticks: every call after it
 * returns NULL, which jansson's getters accept, so a script need only check at the end. */

struct demo_client {
    const char *base_url;
    bool failed;

    uv_loop_t loop;
    uv_timer_t timeout;
    struct http_client *http;
    struct ws_client *ws;
    json_t *replies; /* owns all that calls return, until the client is closed */
};

struct demo_socket {
    struct demo_client *client;
    uint64_t id;
    bool open;
    json_t *unread;
};

enum {
    TIMEOUT_MS = 15000,
    PATH_SIZE = 128,
    TEXT_SIZE = 512,
};

static void fail(struct demo_client *client, const char *what, const char *why)
{
    if (!client->failed) {
        (void)fprintf(stderr, "barricade: %s: %s\n", what, why != NULL ? why : "no reason given");
    }
    client->failed = true;
}

static void on_timeout(uv_timer_t *timer)
{
    fail(timer->data, "gave up waiting", "the server has gone quiet");
}

/* False once the client has failed. */
static bool run_loop_once(struct demo_client *client)
{
    if (!client->failed) {
        uv_run(&client->loop, UV_RUN_ONCE);
    }
    return !client->failed;
}

static void begin_waiting(struct demo_client *client)
{
    uv_timer_start(&client->timeout, on_timeout, TIMEOUT_MS, 0);
}

static void demo_client_open(struct demo_client *client, const char *base_url)
{
    *client = (struct demo_client){.base_url = base_url, .replies = json_array()};
    if (uv_loop_init(&client->loop) != 0) {
        abort();
    }
    uv_timer_init(&client->loop, &client->timeout);
    client->timeout.data = client;
    client->http = http_client_new(&client->loop);
    client->ws = ws_client_new(&client->loop);
}

static void demo_client_close(struct demo_client *client)
{
    client->failed = true; /* sockets that close from here on are not errors */
    uv_close((uv_handle_t *)&client->timeout, NULL);
    http_client_close(client->http);
    ws_client_close(client->ws, NULL, NULL);
    uv_run(&client->loop, UV_RUN_DEFAULT);
    http_client_free(client->http);
    ws_client_free(client->ws);
    uv_loop_close(&client->loop);
    json_decref(client->replies);
}

/* The client's own timeout ends every request, so this lasts as long as the call does. */
struct demo_request {
    struct demo_client *client;
    const char *url;
    bool done;
    json_t *reply;
};

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct demo_request *request = context;
    request->done = true;
    if (response->error != NULL) {
        fail(request->client, request->url, response->error);
        (void)fprintf(stderr,
                      "Is a sandbox running there? Start one with ops/run, or give --url.\n");
        return;
    }
    json_t *json = response->json;
    json_array_append(request->client->replies, json);
    if (json != NULL && response->status < 300) {
        request->reply = json;
    } else if (response->status == 404) {
        fail(request->client, request->url, "not found; the demo needs a Barricade sandbox");
    } else {
        const json_t *reason = json_array_get(json_object_get(json, "reasons"), 0);
        fail(request->client, request->url,
             json_string_value(json_object_get(reason != NULL ? reason : json, "detail")));
    }
}

/* POSTs `body`, which it takes, or GETs if that is NULL. `token` may be NULL. */
__attribute__((format(printf, 4, 5))) static json_t *
demo_client_call(struct demo_client *client, const char *token, json_t *body, const char *path, ...)
{
    char filled[PATH_SIZE];
    va_list arguments;
    va_start(arguments, path);
    (void)vsnprintf(filled, sizeof filled, path, arguments);
    va_end(arguments);

    char url[TEXT_SIZE];
    (void)snprintf(url, sizeof url, "%s%s", client->base_url, filled);
    struct demo_request request = {.client = client, .url = url, .done = client->failed};
    if (!request.done) {
        uv_timer_stop(&client->timeout);
        rest_client_send(client->http, url, token, json_incref(body), on_response, &request);
    }
    json_decref(body);
    while (!request.done) {
        uv_run(&client->loop, UV_RUN_ONCE);
    }
    return request.reply;
}

/* Takes `message`. */
static void demo_socket_send(struct demo_socket *socket, json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    if (text != NULL) {
        ws_client_send(socket->client->ws, socket->id, text, strlen(text));
    }
    free(text);
    json_decref(message);
}

static bool has_type(const json_t *message, const char *type)
{
    const char *actual = json_string_value(json_object_get(message, "type"));
    return actual != NULL && strcmp(actual, type) == 0;
}

static void on_open(void *context)
{
    struct demo_socket *socket = context;
    socket->open = true;
}

static void on_message(void *context, const struct websocket_message *message)
{
    struct demo_socket *socket = context;
    json_t *json = json_loadb(message->data, message->bytes, 0, NULL);
    json_array_append_new(socket->client->replies, json);
    if (has_type(json, "ping")) {
        demo_socket_send(socket,
                         json_pack("{s:s, s:O}", "type", "pong", "n", json_object_get(json, "n")));
    } else if (has_type(json, "error")) {
        fail(socket->client, "the server refused a message",
             json_string_value(json_object_get(json, "detail")));
    } else {
        json_array_append(socket->unread, json);
    }
}

static void on_closed(void *context, uint16_t code, const char *error)
{
    (void)code;
    struct demo_socket *socket = context;
    fail(socket->client, "the socket closed", error);
}

/* The socket answers pings by itself, and must last until the client is closed. */
static void demo_socket_open(struct demo_socket *socket, struct demo_client *client,
                             const char *url)
{
    *socket = (struct demo_socket){.client = client, .unread = json_array()};
    json_array_append_new(client->replies, socket->unread);
    if (client->failed) {
        return;
    }
    struct ws_client_options options = {
        .url = url,
        .context = socket,
        .on_open = on_open,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    socket->id = ws_client_connect(client->ws, &options);
    begin_waiting(client);
    while (!socket->open && run_loop_once(client)) {
    }
}

/* The next message of this type. Those before it are dropped. */
static json_t *demo_socket_await(struct demo_socket *socket, const char *type)
{
    begin_waiting(socket->client);
    do {
        while (json_array_size(socket->unread) > 0) {
            json_t *message = json_array_get(socket->unread, 0);
            json_array_remove(socket->unread, 0);
            if (has_type(message, type)) {
                return message;
            }
        }
    } while (run_loop_once(socket->client));
    return NULL;
}

enum {
    PLAYERS = 2,
    STAKE = 500,
    /* Each player walls on these turns of the game, and otherwise runs. */
    WALLS_FROM_PLY = 6,
    WALLS_UNTIL_PLY = 10,
};

struct demo_player {
    char name[USERNAME_SIZE];
    const char *id;
    const char *token;
    struct demo_socket socket;
};

struct demo {
    struct demo_client client;
    struct demo_player players[PLAYERS];
    struct demo_player *by_seat[PLAYERS];
    const char *match_id;
};

/* Under a new name each time, so that every run starts from the same balance. */
static void sign_in(struct demo *demo, struct demo_player *player, const char *name)
{
    char suffix[DIGEST_SIZE];
    digest_random(suffix);
    (void)snprintf(player->name, sizeof player->name, "%s_%.6s", name, suffix);
    json_t *reply = demo_client_call(
        &demo->client, NULL, json_pack("{s:s}", "username", player->name), "/v1/sandbox/sign-in");
    player->token = rest_client_text(reply, "token");
    player->id = rest_client_text(json_object_get(reply, "player"), "id");
}

static json_t *about_match(const struct demo *demo, const char *type)
{
    return json_pack("{s:s, s:s}", "type", type, "id", demo->match_id);
}

static void take_seats(struct demo *demo)
{
    sign_in(demo, &demo->players[0], "amber");
    sign_in(demo, &demo->players[1], "indigo");
    json_t *lobby =
        demo_client_call(&demo->client, demo->players[0].token,
                         json_pack("{s:i, s:b}", "stake", STAKE, "private", true), "/v1/lobbies");
    demo->match_id = rest_client_text(lobby, "id");
    demo_client_call(&demo->client, demo->players[1].token,
                     json_pack("{s:s}", "code", rest_client_text(lobby, "code")),
                     "/v1/lobbies/%s/join", demo->match_id);

    for (struct demo_player *player = demo->players; player < demo->players + PLAYERS; player++) {
        demo_socket_open(&player->socket, &demo->client, rest_client_text(lobby, "socket_url"));
        demo_socket_send(&player->socket,
                         json_pack("{s:s, s:s}", "type", "auth", "token", player->token));
        demo_socket_send(&player->socket, about_match(demo, "attach"));
    }
}

static bool start(struct demo *demo)
{
    json_t *check = NULL;
    for (struct demo_player *player = demo->players; player < demo->players + PLAYERS; player++) {
        check = demo_socket_await(&player->socket, "ready_check");
        demo_socket_send(&player->socket, about_match(demo, "ready"));
    }
    json_t *seats =
        json_object_get(demo_socket_await(&demo->players[0].socket, "started"), "seats");
    if (demo->client.failed) {
        return false;
    }
    bool swapped =
        strcmp(rest_client_text(json_array_get(seats, 0), "player_id"), demo->players[0].id) != 0;
    demo->by_seat[0] = &demo->players[swapped];
    demo->by_seat[1] = &demo->players[!swapped];
    printf("Match %s: %s (0) against %s (1), for %" PRId64 " each. Amounts are in cents.\n\n",
           demo->match_id, demo->by_seat[0]->name, demo->by_seat[1]->name,
           rest_client_number(check, "stake"));
    return true;
}

/* The wall or the step that leaves the mover furthest ahead. */
static struct move choose_move(const struct game *game)
{
    int seat = game_turn(game);
    bool walls = game->ply >= WALLS_FROM_PLY && game->ply < WALLS_UNTIL_PLY;
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    struct move best = moves[0];
    int best_lead = INT_MIN;
    for (int i = 0; i < count; i++) {
        struct position after = game->position;
        position_play(&after, moves[i]);
        bool is_wall =
            position_walls_left(&after, seat) < position_walls_left(&game->position, seat);
        int lead = position_distance(&after, 1 - seat) - position_distance(&after, seat);
        if (is_wall == walls && lead > best_lead) {
            best = moves[i];
            best_lead = lead;
        }
    }
    return best;
}

static void play(struct demo *demo)
{
    struct game game;
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    while (game_turn(&game) != SEAT_NONE && !demo->client.failed) {
        char text[MOVE_TEXT_SIZE];
        struct move move = choose_move(&game);
        move_format(move, text);
        json_t *message = about_match(demo, "move");
        json_object_update_new(message, json_pack("{s:i, s:s}", "ply", game.ply, "move", text));
        demo_socket_send(&demo->by_seat[game_turn(&game)]->socket, message);

        printf("%s ",
               rest_client_text(demo_socket_await(&demo->players[0].socket, "moved"), "move"));
        game_play(&game, move);
    }
    char board[DIAGRAM_SIZE];
    diagram_draw(&game.position, board);
    printf("\n\n%s\n", board);
    game_free(&game);
}

static void show_result(struct demo *demo)
{
    json_t *ended = demo_socket_await(&demo->players[0].socket, "ended");
    const json_t *result = json_object_get(ended, "result");
    const json_t *settlement = json_object_get(ended, "settlement");
    const json_t *payouts = json_object_get(settlement, "payouts");
    if (ended == NULL) {
        return;
    }
    printf("Result: %s by %s. Pot %" PRId64 ", fee %" PRId64 ".\n",
           rest_client_text(result, "outcome"), rest_client_text(result, "reason"),
           rest_client_number(settlement, "pot"), rest_client_number(settlement, "fee"));
    for (size_t i = 0; i < json_array_size(payouts); i++) {
        const json_t *payout = json_array_get(payouts, i);
        printf("%s is paid %" PRId64 ".\n",
               demo->by_seat[rest_client_number(payout, "seat") != 0]->name,
               rest_client_number(payout, "amount"));
    }
}

static void show_books(struct demo *demo)
{
    json_t *page = demo_client_call(&demo->client, demo->players[0].token, NULL,
                                    "/v1/matches/%s/ledger", demo->match_id);
    const json_t *lines = json_object_get(page, "items");
    printf("\n%-10s %-8s %-16s %-16s %6s\n", "Ledger", "kind", "from", "to", "amount");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        printf("%-10s %-8s %-16s %-16s %6" PRId64 "\n", rest_client_text(line, "transaction_id"),
               rest_client_text(line, "kind"), rest_client_text(line, "debit"),
               rest_client_text(line, "credit"), rest_client_number(line, "amount"));
    }
    printf("\n");
    for (struct demo_player *player = demo->players; player < demo->players + PLAYERS; player++) {
        json_t *wallet = demo_client_call(&demo->client, player->token, NULL, "/v1/wallet");
        printf("%s (%s) now has %" PRId64 ".\n", player->name, player->id,
               rest_client_number(wallet, "available"));
    }
}

int demo_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)arguments;
    char base_url[SETTINGS_URL_SIZE];
    settings_base_url(settings, base_url);
    struct demo demo = {0};
    demo_client_open(&demo.client, base_url);

    take_seats(&demo);
    if (start(&demo)) {
        play(&demo);
        show_result(&demo);
    }
    if (!demo.client.failed) {
        show_books(&demo);
    }
    bool failed = demo.client.failed;
    demo_client_close(&demo.client);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int load_command_run(const struct settings *settings, const struct arguments *arguments)
{
    struct load_plan plan;
    if (!load_options_read(&plan, arguments)) {
        return EXIT_USAGE;
    }
    char url[SETTINGS_URL_SIZE];
    settings_base_url(settings, url);
    plan.url = url;
    plan.protocol = &BARRICADE_PROTOCOL;
    return load_run(&plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}
