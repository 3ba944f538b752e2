#include <stdio.h>
#include <string.h>

#include "ops/loadgen/duel.h"
#include "ops/loadgen/scan.h"
#include "tests/bench/peer_load/dialects.h"

static void seat(struct duel *duel)
{
    char url[LOAD_TEXT_SIZE];
    (void)snprintf(duel->id, sizeof duel->id, "m_%d", duel->index);
    (void)snprintf(url, sizeof url, "ws%s/%s", duel->load->plan->url + strlen("http"), duel->id);
    for (int i = 0; i < DUEL_PLAYERS; i++) {
        player_connect(&duel->players[i], url);
    }
}

static void hear(struct player *player, const struct websocket_message *message)
{
    if (scan_equals(message->data, "\"type\":", "moved")) {
        player_told(player, scan_number(message->data, "\"ply\":"), 0);
    } else if (scan_equals(message->data, "\"type\":", "started")) {
        player_started(player, (int)(player - player->duel->players), 0);
    }
}

static void move(struct player *player, int ply, const char *text)
{
    player_send(player, "{\"type\":\"move\",\"ply\":%d,\"move\":\"%s\"}", ply, text);
}

const struct dialect RELAY_DIALECT = {.seat = seat, .hear = hear, .move = move};
