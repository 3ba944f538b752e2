/* A seat is reserved over HTTP. On the socket, a message is one byte of code, and for the room's
 * own messages a name and a payload in MessagePack. */
#include <stdio.h>
#include <string.h>

#include "ops/loadgen/load_match.h"
#include "tests/bench/peer_load/protocols.h"

enum {
    JOIN_ROOM = 10,
    ROOM_ERROR = 11,
    ROOM_DATA = 13,

    PACK_MAP = 0x80,    /* plus the number of pairs */
    PACK_STRING = 0xa0, /* plus the length */
    PACK_UINT8 = 0xcc,
    PACK_UINT16 = 0xcd,
};

static void take_seat(struct load_player *player, const json_t *reservation)
{
    char url[LOAD_TEXT_SIZE];
    (void)snprintf(
        url, sizeof url, "ws%s/%s/%s?sessionId=%s", player->match->load->plan->url + strlen("http"),
        rest_client_text(reservation, "processId"), rest_client_text(reservation, "roomId"),
        rest_client_text(reservation, "sessionId"));
    load_player_connect(player, url);
}

static void on_created(struct load_player *host, const json_t *reservation)
{
    struct load_match *match = host->match;
    (void)snprintf(match->id, sizeof match->id, "%s", rest_client_text(reservation, "roomId"));
    take_seat(host, reservation);
    load_player_request(&match->players[1], json_object(), take_seat, "/matchmake/joinById/%s",
                        match->id);
}

static void seat(struct load_match *match)
{
    load_player_request(&match->players[0], json_object(), on_created, "/matchmake/create/duel");
}

static void put_byte(struct buffer *out, size_t byte)
{
    *buffer_extend(out, 1) = (char)byte;
}

static void put_string(struct buffer *out, const char *text)
{
    put_byte(out, PACK_STRING + strlen(text));
    buffer_append_text(out, text);
}

static void send_and_release(struct load_player *player, struct buffer *out)
{
    ws_client_send_binary(player->match->load->ws, player->socket, out->data, out->bytes);
    buffer_release(out);
}

static void move(struct load_player *player, int ply, const char *text)
{
    struct buffer out = {0};
    put_byte(&out, ROOM_DATA);
    put_string(&out, "move");
    put_byte(&out, PACK_MAP + 2);
    put_string(&out, "ply");
    put_byte(&out, PACK_UINT16);
    put_byte(&out, (size_t)ply >> 8);
    put_byte(&out, (size_t)ply & 0xff);
    put_string(&out, "move");
    put_string(&out, text);
    send_and_release(player, &out);
}

/* What follows the word in the message, or NULL. */
static const uint8_t *after(const struct websocket_message *message, const char *word)
{
    const uint8_t *found = memmem(message->data, message->bytes, word, strlen(word));
    return found != NULL ? found + strlen(word) : NULL;
}

static int read_number(const uint8_t *packed)
{
    if (packed[0] == PACK_UINT16) {
        return packed[1] << 8 | packed[2];
    }
    return packed[0] == PACK_UINT8 ? packed[1] : packed[0];
}

static void on_message(struct load_player *player, const struct websocket_message *message)
{
    char code = message->data[0];
    const uint8_t *ply = after(message, "ply");
    if (code == ROOM_DATA && ply != NULL) {
        load_player_saw_move(player, read_number(ply), 0);
    } else if (code == ROOM_DATA && after(message, "started") != NULL) {
        load_player_started(player, (int)(player - player->match->players), 0);
    } else if (code == JOIN_ROOM) {
        struct buffer out = {0};
        put_byte(&out, JOIN_ROOM);
        send_and_release(player, &out);
    } else if (code == ROOM_ERROR) {
        load_match_abandon(player->match, "the room sent an error");
    }
}

const struct load_protocol COLYSEUS_PROTOCOL = {
    .seat = seat, .on_message = on_message, .move = move};
