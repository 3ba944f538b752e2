/* SplitMix64, as a hash and as a seeded generator. */
#pragma once

#include <stdint.h>

static inline uint64_t splitmix_hash(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The next number from 0 to `bound` - 1. */
static inline int splitmix_below(uint64_t *state, int bound)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    return (int)(splitmix_hash(*state) % (uint64_t)bound);
}
