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
    RELAY_BEAT_MS = 50,
    /* Messages in one turn of the loop. A slice finishes the spectator that it is at. */
    RELAY_SLICE_MESSAGES = 16,
    /* Matches that one round reads from their start. */
    RELAY_LOADS_MAX = 32,
};

enum relay_phase {
    RELAY_RESTING,
    RELAY_READING,
    RELAY_HOLDING,
    RELAY_TELLING,
    RELAY_CLOSED,
};

struct api;

struct relay {
    enum relay_phase phase;
    uint64_t round; /* rises as each read is sent */
    int64_t read_ms;
    uv_timer_t beat; /* runs only while somebody watches */
    uv_idle_t slices;
};

void relay_init(struct api *api, uv_loop_t *loop);
void relay_close(struct api *api);

/* Somebody has come to watch. */
void relay_wake(struct api *api);
