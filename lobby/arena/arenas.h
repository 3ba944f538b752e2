/* Arena tournaments, which live in the database: see migrations/functions/arenas.sql. A `viewer` is
 * a player's id, or 0 for staff. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/accounts/staff.h"
#include "lobby/match/terms.h"

enum {
    ARENA_NAME_MAX = 80,
    ARENA_DURATION_MIN_MS = 10 * 1000,
    ARENA_DURATION_MAX_MS = 12 * 60 * 60 * 1000,
    ARENA_NOTICE_MAX_DAYS = 366,
    ARENA_PLAYERS_MAX = 2000,
    /* Scheduled or under way. */
    ARENAS_OPEN_MAX = 100,
    /* The standings that come with the reply to an action, and over the socket. */
    ARENA_TOP_PLACES = 10,
};

struct arena_plan {
    const char *name;
    enum mode mode;
    enum clock_kind clock;
    int64_t starts_unix_ms; /* a time that has passed means now */
    int64_t duration_ms;
};

void arenas_schedule(struct staff_action staff_action, const struct arena_plan *plan);
void arenas_cancel(struct staff_action staff_action, int64_t arena_id);

/* A row of JSON for each. `filter` is current, upcoming, running or finished. */
void arenas_list(struct pg_call call, const char *filter, int64_t viewer, int64_t after_id,
                 int most);

/* One JSON value, which is null if there is no such arena. */
void arenas_view(struct pg_call call, int64_t arena_id, int64_t viewer, int64_t after_place,
                 int size);

struct arena_games_filter {
    int64_t arena_id;
    int64_t player_id; /* or 0 for everyone's */
    bool only_playing;
};

/* A row of JSON for each. No such arena gives one row of null. */
void arenas_list_games(struct pg_call call, struct arena_games_filter filter, int64_t before,
                       int most);

/* Before joining. The first column is the player's standing, as seating.h reads it. */
void arenas_look(struct pg_call call, int64_t arena_id, int64_t player_id);

struct arena_door {
    const char *refusal; /* a code within the rows, or NULL */
    bool must_be_free;   /* joining would engage the player at once */
};

struct arena_door arenas_read_door(const PGresult *rows);

void arenas_join(struct action action, int64_t arena_id, int64_t player_id, const char *location);
void arenas_pause(struct action action, int64_t arena_id, int64_t player_id);
void arenas_leave(struct action action, int64_t arena_id, int64_t player_id);
