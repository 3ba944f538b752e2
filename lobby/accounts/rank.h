/* The names that go with ratings. */
#pragma once

enum {
    RANK_COUNT = 9
};

struct rank {
    const char *name;
    int from; /* INT_MIN for the lowest */
};

/* Lowest first. */
extern const struct rank RANKS[RANK_COUNT];

const char *rank_name(int rating);

/* The next one to reach, or NULL from the highest. */
const struct rank *rank_above(int rating);
