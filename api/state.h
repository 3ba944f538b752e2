/* The API's insides, shared by the files of this folder. */
#pragma once

#include <stdint.h>

#include "api/api.h"
#include "api/jobs/matchmaker.h"
#include "api/jobs/payout_sender.h"
#include "api/jobs/puzzle_supply.h"
#include "api/limiter.h"
#include "api/rest/worker.h"
#include "api/ws/auth.h"
#include "api/ws/lobby_feed.h"
#include "api/ws/revocation.h"
#include "api/ws/session.h"
#include "api/ws/spectator_broadcast.h"
#include "api/ws/spectators.h"
#include "lobby/arena/rounds.h"

struct api {
    struct transport transport;
    struct api_options options;
    struct runtime *runtime;
    struct net_server *server;
    struct net_server *ops_server;
    char *socket_url;

    size_t opening_seats; /* of lobbies on their way to the runtime */
    struct issuers *issuers;
    uv_timer_t tick;
    struct workers workers;

    struct {
        struct limiter addresses; /* requests, and what else allowances.h counts */
        struct limiter accounts;  /* requests */
        struct limiter messages;  /* by account */
        struct limiter excess;    /* requests over a rate, by client */
        int64_t look_up_us;       /* the moving average of a request's token look-up */
    } limits;
    struct payout_sender courier;
    struct revocation revocation;
    struct sessions sessions;
    struct auth_queue auth;
    struct lobby_feed feed;
    struct matchmaker matchmaker;
    struct arena_rounds arena_rounds;
    struct arena_feed arena_feed;
    struct spectators gallery;
    struct spectator_broadcast relay;
    struct puzzle_supply puzzles;
    struct http_stats traffic;
};

/* The clock that the runtime runs on, too. */
static inline int64_t api_now_ms(void)
{
    return (int64_t)(uv_hrtime() / 1000000);
}
