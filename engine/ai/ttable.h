/* What the duel's search remembers of positions, by their keys, in tables of a fixed size. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TTABLE_BUCKETS = 1 << 17,
    TTABLE_WAYS = 4,
    TTABLE_GUESSES = 1 << 17,
};

enum ttable_bound {
    TTABLE_AT_LEAST = 1,
    TTABLE_AT_MOST = 2,
    TTABLE_EXACT = TTABLE_AT_LEAST | TTABLE_AT_MOST,
};

struct ttable_entry {
    uint64_t key;
    int16_t score;
    uint8_t move;
    uint8_t depth;
    uint8_t bound; /* enum ttable_bound */
    uint8_t age;
};

/* Empty when zeroed. */
struct ttable {
    struct ttable_entry buckets[TTABLE_BUCKETS][TTABLE_WAYS];
    uint64_t
        guesses[TTABLE_GUESSES]; /* the top of a key, and in the low 16 bits its static score */
    uint8_t age;                 /* counts searches */
};

static inline const struct ttable_entry *ttable_find(const struct ttable *memo, uint64_t key)
{
    const struct ttable_entry *bucket = memo->buckets[key % TTABLE_BUCKETS];
    for (int way = 0; way < TTABLE_WAYS; way++) {
        if (bucket[way].key == key) {
            return &bucket[way];
        }
    }
    return NULL;
}

/* Replaces the position's own entry, or else the shallowest, counting older ones as shallower. */
static inline void ttable_keep(struct ttable *memo, struct ttable_entry entry)
{
    struct ttable_entry *bucket = memo->buckets[entry.key % TTABLE_BUCKETS];
    int victim = 0;
    int least = INT32_MAX;
    for (int way = 0; way < TTABLE_WAYS; way++) {
        int worth = bucket[way].depth - 2 * (uint8_t)(memo->age - bucket[way].age);
        worth = bucket[way].key == entry.key ? INT32_MIN : worth;
        victim = worth < least ? way : victim;
        least = worth < least ? worth : least;
    }
    entry.age = memo->age;
    bucket[victim] = entry;
}

static inline bool ttable_find_guess(const struct ttable *memo, uint64_t key, int *score)
{
    uint64_t guess = memo->guesses[key % TTABLE_GUESSES];
    *score = (int16_t)(uint16_t)guess;
    return (guess ^ key) <= UINT16_MAX;
}

static inline void ttable_keep_guess(struct ttable *memo, uint64_t key, int score)
{
    memo->guesses[key % TTABLE_GUESSES] = (key & ~(uint64_t)UINT16_MAX) | (uint16_t)score;
}
