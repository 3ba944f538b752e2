/* The API's insides, shared by the files of this folder. */
#pragma once

#include <stdint.h>

#include "api/api.h"
#include "api/jobs/matchmaker.h"
#include "api/jobs/payout_sender.h"
#include "api/jobs/puzzle_supply.h"
#include "api/net/clock.h"
#include "api/rest/capacity.h"
#include "api/rest/rate_limits.h"
#include "api/rest/router.h"
#include "api/rest/worker.h"
#include "api/ws/sockets.h"
#include "lobby/arena/rounds.h"

struct api {
    struct api_options options;
    struct runtime *runtime;
    struct net_server *server;
    struct net_server *ops_server;
    char *socket_url;

    struct capacity capacity;
    struct issuers *issuers;
    uv_timer_t tick;
    struct workers workers;

    struct rate_limits limits;
    struct request_pools pools;
    struct feature feature;
    struct router router;
    struct router ops_router;
    char *players_policy;
    struct payout_sender courier;
    struct sockets *sockets;
    struct matchmaker matchmaker;
    struct arena_rounds arena_rounds;
    struct puzzle_supply puzzles;
    struct http_stats traffic;
};

#define API(request) ((struct api *)(request)->deps)
