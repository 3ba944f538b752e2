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

#define API(request) ((struct api *)(request)->deps)
