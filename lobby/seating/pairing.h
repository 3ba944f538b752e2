/* Which of the players who wait should play each other. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lobby/match/terms.h"
#include "lobby/seating/eligibility.h"

enum {
    /* How far from their own a player lets an opponent's rating be. */
    PAIRING_WINDOW_START = 100,
    PAIRING_WINDOW_PER_S = 25,
    /* After this wait, a last opponent is better than none. */
    PAIRING_REPEAT_MS = 30 * 1000,
    /* The tickets behind it that one ticket is compared with. */
    PAIRING_LOOK_MAX = 256,
};

struct ticket {
    int64_t id;
    int64_t player_id;
    int64_t arena_id; /* 0 in the open queue */
    struct terms terms;
    int rating;
    int64_t waited_ms;
    int64_t unseen_ms;     /* since any node knew of a socket of its owner's */
    int64_t seen_by;       /* that node, or 0 if none has yet */
    bool is_away;          /* it keeps its place, but is not paired */
    int64_t last_opponent; /* 0 for none */
    int64_t *excluded;     /* players that it may not meet */
    size_t excluded_count;
};

/* Tickets for every seat of one game. */
struct party {
    const struct ticket *tickets[SEATS_MAX];
    int count;
};

/* Serves `tickets` in order, giving each the nearest ratings that it may meet. Those for the same
 * game must stand together. Returns the number of parties, which is at most `most`. */
size_t pairing_find(const struct ticket *tickets, size_t count, struct party *parties, size_t most);

struct ticket_verdict {
    bool may_play;
    const char *code; /* why the ticket is lost, or NULL if it is kept */
};

/* A reason that lies in the company, or in another round having been first, costs no ticket. */
struct ticket_verdict ticket_judge(const struct policy *policy, struct player_status player_status,
                                   int64_t stake);
