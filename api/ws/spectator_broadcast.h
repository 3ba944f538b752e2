/* Carries stored events to the gallery, in rounds:
 *
 *     one read for every watched match -> a beat -> tell, a slice per turn of the loop -> a beat
 *
 * It reads only what has committed, so it works on any node, whoever owns a match, and a move pays
 * nothing for it. The first beat is the players' head start. No round begins before the last is
 * told, so a large gallery falls behind instead of piling work up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

enum {
    SPECTATOR_BROADCAST_BEAT_MS = 50,
    /* Messages in one turn of the loop. A slice finishes the spectator that it is at. */
    SPECTATOR_BROADCAST_SLICE_MESSAGES = 16,
    /* Matches that one round reads from their start. */
    SPECTATOR_BROADCAST_LOADS_MAX = 32,
};

enum spectator_broadcast_phase {
    SPECTATOR_BROADCAST_RESTING,
    SPECTATOR_BROADCAST_READING,
    SPECTATOR_BROADCAST_HOLDING,
    SPECTATOR_BROADCAST_TELLING,
    SPECTATOR_BROADCAST_CLOSED,
};

struct api;

struct spectator_broadcast {
    enum spectator_broadcast_phase phase;
    uint64_t round; /* rises as each read is sent */
    int64_t read_ms;
    uv_timer_t beat; /* runs only while somebody watches */
    uv_idle_t slices;
};

void spectator_broadcast_init(struct api *api, uv_loop_t *loop);
void spectator_broadcast_close(struct api *api);

/* Somebody has come to watch. */
void spectator_broadcast_wake(struct api *api);
