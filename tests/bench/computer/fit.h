/* Fits the duel's network to samples, by stochastic gradient descent on the cross-entropy. */
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "engine/ai/duel_eval.h"

struct sample {
    struct walls walls;
    uint8_t square[DUEL_SEATS];
    uint8_t stock[DUEL_SEATS];
    uint32_t turn;
    float chance; /* that the mover wins */
};

struct fit {
    float input[NETWORK_INPUTS][NETWORK_WIDTH];
    float output[NETWORK_PHASES][NETWORK_WIDTH];
    uint64_t seed;
};

void fit_init(struct fit *fit, uint64_t seed);

/* Learns from `steps` random samples, at a rate that falls from `rate` to nothing. */
void fit_learn(struct fit *fit, const struct sample *samples, size_t count, long steps, float rate);

/* The mean squared error of the chance. */
double fit_error(const struct fit *fit, const struct sample *samples, size_t count);

void fit_round(const struct fit *fit, struct network *network);

/* As engine/ai/network_weights.inc. */
void fit_print(const struct network *network, FILE *file);

float fit_chance(int score);
