/* How to speak to one kind of server. The benchmarks add dialects for the servers that they compare
 * Barricade with, so that one generator drives them all. A dialect reports through duel.h. */
#pragma once

#include "api/net/ws/websocket.h"

struct duel;
struct load;
struct player;

/* Those marked optional may be NULL. */
struct dialect {
    /* Optional. Sets `vetted` if the server may be loaded, or else fails the run. */
    void (*vet)(struct load *load);
    /* Optional. Gets both players an account, and then calls duel_enrolled. */
    void (*enrol)(struct duel *duel);
    /* Leads to player_connect, and then player_started, for both players. */
    void (*seat)(struct duel *duel);
    /* Optional. The player's socket has opened. */
    void (*greet)(struct player *player);
    void (*hear)(struct player *player, const struct websocket_message *message);
    void (*move)(struct player *player, int ply, const char *move);
    /* Optional, for a server whose matches outlast their sockets. Leads to duel_ended. */
    void (*resign)(struct duel *duel);
};

extern const struct dialect BARRICADE_DIALECT;
