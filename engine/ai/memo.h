/* What the duel's search remembers of positions, by their keys, in tables of a fixed size. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MEMO_BUCKETS = 1 << 17,
    MEMO_WAYS = 4,
    MEMO_GUESSES = 1 << 17,
};

enum memo_bound {
    MEMO_AT_LEAST = 1,
    MEMO_AT_MOST = 2,
    MEMO_EXACT = MEMO_AT_LEAST | MEMO_AT_MOST,
};

struct memo_entry {
    uint64_t key;
    int16_t score;
    uint8_t move;
    uint8_t depth;
    uint8_t bound; /* enum memo_bound */
    uint8_t age;
};

/* Empty when zeroed. */
struct memo {
    struct memo_entry buckets[MEMO_BUCKETS][MEMO_WAYS];
    uint64_t guesses[MEMO_GUESSES]; /* the top of a key, and in the low 16 bits its static score */
    uint8_t age;                    /* counts searches */
};

static inline const struct memo_entry *memo_find(const struct memo *memo, uint64_t key)
{
    const struct memo_entry *bucket = memo->buckets[key % MEMO_BUCKETS];
    for (int way = 0; way < MEMO_WAYS; way++) {
        if (bucket[way].key == key) {
            return &bucket[way];
        }
    }
    return NULL;
}

/* Replaces the position's own entry, or else the shallowest, counting older ones as shallower. */
static inline void memo_keep(struct memo *memo, struct memo_entry entry)
{
    struct memo_entry *bucket = memo->buckets[entry.key % MEMO_BUCKETS];
    int victim = 0;
    int least = INT32_MAX;
    for (int way = 0; way < MEMO_WAYS; way++) {
        int worth = bucket[way].depth - 2 * (uint8_t)(memo->age - bucket[way].age);
        worth = bucket[way].key == entry.key ? INT32_MIN : worth;
        victim = worth < least ? way : victim;
        least = worth < least ? worth : least;
    }
    entry.age = memo->age;
    bucket[victim] = entry;
}

static inline bool memo_find_guess(const struct memo *memo, uint64_t key, int *score)
{
    uint64_t guess = memo->guesses[key % MEMO_GUESSES];
    *score = (int16_t)(uint16_t)guess;
    return (guess ^ key) <= UINT16_MAX;
}

static inline void memo_keep_guess(struct memo *memo, uint64_t key, int score)
{
    memo->guesses[key % MEMO_GUESSES] = (key & ~(uint64_t)UINT16_MAX) | (uint16_t)score;
}
