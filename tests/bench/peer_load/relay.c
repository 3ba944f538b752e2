#include <stdio.h>
#include <string.h>

#include "ops/loadgen/json_scan.h"
#include "ops/loadgen/load_match.h"
#include "tests/bench/peer_load/protocols.h"

static void seat(struct load_match *match)
{
    char url[LOAD_TEXT_SIZE];
    (void)snprintf(match->id, sizeof match->id, "m_%d", match->index);
    (void)snprintf(url, sizeof url, "ws%s/%s", match->load->plan->url + strlen("http"), match->id);
    for (int i = 0; i < LOAD_MATCH_PLAYERS; i++) {
        load_player_connect(&match->players[i], url);
    }
}

static void on_message(struct load_player *player, const struct websocket_message *message)
{
    if (json_scan_equals(message->data, "\"type\":", "moved")) {
        load_player_saw_move(player, json_scan_number(message->data, "\"ply\":"), 0);
    } else if (json_scan_equals(message->data, "\"type\":", "started")) {
        load_player_started(player, (int)(player - player->match->players), 0);
    }
}

static void move(struct load_player *player, int ply, const char *text)
{
    load_player_send(player, "{\"type\":\"move\",\"ply\":%d,\"move\":\"%s\"}", ply, text);
}

const struct load_protocol RELAY_PROTOCOL = {.seat = seat, .on_message = on_message, .move = move};
