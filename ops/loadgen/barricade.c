/* Barricade's own dialect: sandbox accounts, a private staked lobby, and the socket. */
#include <inttypes.h>
#include <stdio.h>

#include "ops/loadgen/call.h"
#include "ops/loadgen/dialect.h"
#include "ops/loadgen/duel.h"
#include "ops/loadgen/scan.h"

static void on_info(struct player *player, const json_t *info)
{
    struct load *load = player->duel->load;
    load->stake = json_integer_value(json_object_get(info, "stake_min"));
    load->vetted = json_is_true(json_object_get(info, "sandbox"));
    if (!load->vetted) {
        load_fail(load, "%s is not a sandbox, and only a sandbox may be put under load",
                  load->plan->url);
    }
}

static void vet(struct load *load)
{
    player_call(&load->duels[0].players[0], NULL, on_info, "/v1/info");
}

static void on_signed_in(struct player *player, const json_t *reply)
{
    (void)snprintf(player->token, sizeof player->token, "%s", rest_client_text(reply, "token"));
    (void)snprintf(player->id, sizeof player->id, "%s",
                   rest_client_text(json_object_get(reply, "player"), "id"));
    struct duel *duel = player->duel;
    if (duel->players[0].id[0] != '\0' && duel->players[1].id[0] != '\0') {
        duel_enrolled(duel);
    }
}

static void enrol(struct duel *duel)
{
    for (int i = 0; i < DUEL_PLAYERS; i++) {
        json_t *name = json_sprintf("load_%08" PRIx32 "_%d", duel->load->run_id,
                                    duel->index * DUEL_PLAYERS + i);
        player_call(&duel->players[i], json_pack("{s:o}", "username", name), on_signed_in,
                    "/v1/sandbox/sign-in");
    }
}

static void on_joined(struct player *guest, const json_t *match)
{
    for (int i = 0; i < DUEL_PLAYERS; i++) {
        player_connect(&guest->duel->players[i], rest_client_text(match, "socket_url"));
    }
}

static void on_opened(struct player *host, const json_t *lobby)
{
    struct duel *duel = host->duel;
    (void)snprintf(duel->id, sizeof duel->id, "%s", rest_client_text(lobby, "id"));
    player_call(&duel->players[1], json_pack("{s:s}", "code", rest_client_text(lobby, "code")),
                on_joined, "/v1/lobbies/%s/join", duel->id);
}

static void seat(struct duel *duel)
{
    json_t *terms =
        json_pack("{s:I, s:b}", "stake", (json_int_t)duel->load->stake, "private", true);
    player_call(&duel->players[0], terms, on_opened, "/v1/lobbies");
}

static void send_about_match(struct player *player, const char *type)
{
    player_send(player, "{\"type\":\"%s\",\"id\":\"%s\"}", type, player->duel->id);
}

static void greet(struct player *player)
{
    player_send(player, "{\"type\":\"auth\",\"token\":\"%s\"}", player->token);
    send_about_match(player, "attach");
}

static void move(struct player *player, int ply, const char *text)
{
    player_send(player, "{\"type\":\"move\",\"id\":\"%s\",\"ply\":%d,\"move\":\"%s\"}",
                player->duel->id, ply, text);
}

static void resign(struct duel *duel)
{
    send_about_match(duel->by_seat[0], "resign");
}

static void hear_error(struct player *player, const char *json)
{
    struct duel *duel = player->duel;
    if (duel->stage == DUEL_SEATING) {
        duel_lose(duel, json);
    } else if (scan_equals(json, "\"code\":", "not_playing")) {
        return; /* the move is sent again after the pause, or else the match is reported lost */
    } else if (duel->load->tally.refusals++ == 0) {
        (void)fprintf(stderr, "barricade: the server refused a message: %s\n", json);
    }
}

static bool has_type(const char *json, const char *type)
{
    return scan_equals(json, "\"type\":", type);
}

static int64_t turn_ms(const char *json)
{
    return scan_number(json, "\"remaining_ms\":");
}

static void hear(struct player *player, const struct websocket_message *message)
{
    const char *json = message->data;
    struct duel *duel = player->duel;
    if (has_type(json, "moved")) {
        player_told(player, scan_number(json, "\"ply\":"), turn_ms(json));
    } else if (has_type(json, "ping")) {
        player_send(player, "{\"type\":\"pong\",\"n\":%" PRId64 "}", scan_number(json, "\"n\":"));
    } else if (has_type(json, "ready_check")) {
        send_about_match(player, "ready");
    } else if (has_type(json, "started")) {
        bool is_first = scan_equals(json, "\"player_id\":", player->id);
        player_started(player, is_first ? 0 : 1, turn_ms(json));
    } else if (has_type(json, "ended")) {
        duel_ended(duel, scan_equals(json, "\"reason\":", "timeout"));
    } else if (has_type(json, "resumed") && player == &duel->players[0]) {
        duel_resumed(duel, turn_ms(json));
    } else if (has_type(json, "unseated") || has_type(json, "redirect")) {
        duel_lose(duel, json);
    } else if (has_type(json, "error")) {
        hear_error(player, json);
    }
}

const struct dialect BARRICADE_DIALECT = {
    .vet = vet,
    .enrol = enrol,
    .seat = seat,
    .greet = greet,
    .hear = hear,
    .move = move,
    .resign = resign,
};
