/* Reads, in one statement, what many sockets are to be told of the arenas that they watch. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "ledger/pg/call.h"

enum {
    /* The standings that come with the reply to an action, and over the socket. */
    ARENA_TOP_PLACES = 10
};

/* Adds to `watchers`, which starts as an empty array. */
void arena_news_want(json_t *watchers, uint64_t socket, int64_t arena_id, int64_t player_id);
void arena_news_ask(struct pg_call call, const json_t *watchers);

/* For one socket. The texts are JSON, within the rows. */
struct arena_news {
    uint64_t socket;
    int64_t arena_id;
    const char *arena; /* NULL if there is no such arena */
    const char *standings;
    const char *games;
    const char *me;
};

typedef void (*arena_news_fn)(void *context, const struct arena_news *news);

void arena_news_read(const PGresult *rows, arena_news_fn tell, void *context);
