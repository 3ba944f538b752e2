/* Barricade's own protocol: sandbox accounts, a staked lobby, and the socket. A whole match is
 * played as the page plays it: in public, for rating, and with hints. */
#include <inttypes.h>
#include <stdio.h>

#include "ops/loadgen/json_scan.h"
#include "ops/loadgen/load_match.h"

static void on_info(struct load_player *player, const json_t *info)
{
    struct load *load = player->match->load;
    load->stake = json_integer_value(json_object_get(info, "stake_min"));
    load->server_checked = json_is_true(json_object_get(info, "sandbox"));
    if (!load->server_checked) {
        load_fail(load, "%s is not a sandbox, and only a sandbox may be put under load",
                  load->plan->url);
    }
}

static void check_server(struct load *load)
{
    load_player_request(&load->matches[0].players[0], NULL, on_info, "/v1/info");
}

static void on_signed_in(struct load_player *player, const json_t *reply)
{
    (void)snprintf(player->token, sizeof player->token, "%s", rest_client_text(reply, "token"));
    (void)snprintf(player->id, sizeof player->id, "%s",
                   rest_client_text(json_object_get(reply, "player"), "id"));
    struct load_match *match = player->match;
    if (match->players[0].id[0] != '\0' && match->players[1].id[0] != '\0') {
        load_match_signed_in(match);
    }
}

static void sign_in(struct load_match *match)
{
    for (int i = 0; i < LOAD_MATCH_PLAYERS; i++) {
        json_t *name = json_sprintf("load_%08" PRIx32 "_%d", match->load->run_id,
                                    match->index * LOAD_MATCH_PLAYERS + i);
        load_player_request(&match->players[i], json_pack("{s:o}", "username", name), on_signed_in,
                            "/v1/sandbox/sign-in");
    }
}

static void on_joined(struct load_player *guest, const json_t *reply)
{
    for (int i = 0; i < LOAD_MATCH_PLAYERS; i++) {
        load_player_connect(&guest->match->players[i], rest_client_text(reply, "socket_url"));
    }
}

static void on_opened(struct load_player *host, const json_t *lobby)
{
    struct load_match *match = host->match;
    (void)snprintf(match->id, sizeof match->id, "%s", rest_client_text(lobby, "id"));
    load_player_request(&match->players[1],
                        json_pack("{s:O*}", "code", json_object_get(lobby, "code")), on_joined,
                        "/v1/lobbies/%s/join", match->id);
}

static void seat(struct load_match *match)
{
    json_t *terms = json_pack("{s:I, s:b}", "stake", (json_int_t)match->load->stake, "private",
                              match->load->plan->whole == 0);
    load_player_request(&match->players[0], terms, on_opened, "/v1/lobbies");
}

static void send_about_match(struct load_player *player, const char *type)
{
    load_player_send(player, "{\"type\":\"%s\",\"id\":\"%s\"}", type, player->match->id);
}

static void on_open(struct load_player *player)
{
    load_player_send(player, "{\"type\":\"auth\",\"token\":\"%s\"}", player->token);
    load_player_send(player, "{\"type\":\"attach\",\"id\":\"%s\",\"hints\":%s}", player->match->id,
                     player->match->load->plan->whole > 0 ? "true" : "false");
}

static void move(struct load_player *player, int ply, const char *text)
{
    load_player_send(player, "{\"type\":\"move\",\"id\":\"%s\",\"ply\":%d,\"move\":\"%s\"}",
                     player->match->id, ply, text);
}

static void resign(struct load_match *match)
{
    send_about_match(match->by_seat[0], "resign");
}

static void on_error(struct load_player *player, const char *json)
{
    struct load_match *match = player->match;
    if (match->stage == LOAD_MATCH_SEATING) {
        load_match_abandon(match, json);
    } else if (json_scan_equals(json, "\"code\":", "not_playing")) {
        return; /* the move is sent again after the pause, or else the match is reported lost */
    } else if (match->load->stats.refusals++ == 0) {
        (void)fprintf(stderr, "barricade: the server refused a message: %s\n", json);
    }
}

static bool has_type(const char *json, const char *type)
{
    return json_scan_equals(json, "\"type\":", type);
}

static int64_t turn_ms(const char *json)
{
    return json_scan_number(json, "\"remaining_ms\":");
}

static void on_message(struct load_player *player, const struct websocket_message *message)
{
    const char *json = message->data;
    struct load_match *match = player->match;
    if (has_type(json, "moved")) {
        load_player_saw_move(player, json_scan_number(json, "\"ply\":"), turn_ms(json));
    } else if (has_type(json, "ping")) {
        load_player_send(player, "{\"type\":\"pong\",\"n\":%" PRId64 "}",
                         json_scan_number(json, "\"n\":"));
    } else if (has_type(json, "ready_check")) {
        send_about_match(player, "ready");
    } else if (has_type(json, "started")) {
        bool is_first = json_scan_equals(json, "\"player_id\":", player->id);
        load_player_started(player, is_first ? 0 : 1, turn_ms(json));
    } else if (has_type(json, "ended")) {
        load_player_saw_end(player, json_scan_equals(json, "\"reason\":", "timeout"));
    } else if (has_type(json, "resumed") && player == &match->players[0]) {
        load_match_resumed(match, turn_ms(json));
    } else if (has_type(json, "unseated") || has_type(json, "redirect")) {
        load_match_abandon(match, json);
    } else if (has_type(json, "error")) {
        on_error(player, json);
    }
}

const struct load_protocol BARRICADE_PROTOCOL = {
    .check_server = check_server,
    .sign_in = sign_in,
    .seat = seat,
    .on_open = on_open,
    .on_message = on_message,
    .move = move,
    .resign = resign,
};
