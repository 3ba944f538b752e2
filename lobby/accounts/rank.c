#include "lobby/accounts/rank.h"

#include <limits.h>
#include <stddef.h>

const struct rank RANKS[RANK_COUNT] = {
    {"iron", INT_MIN}, {"bronze", 1000},   {"silver", 1200},
    {"gold", 1400},    {"sapphire", 1600}, {"emerald", 1800},
    {"diamond", 2000}, {"master", 2200},   {"grandmaster", 2500},
};

static int ranks_reached(int rating)
{
    int count = 1;
    while (count < RANK_COUNT && rating >= RANKS[count].from) {
        count++;
    }
    return count;
}

const char *rank_name(int rating)
{
    return RANKS[ranks_reached(rating) - 1].name;
}

const struct rank *rank_above(int rating)
{
    int reached = ranks_reached(rating);
    return reached < RANK_COUNT ? &RANKS[reached] : NULL;
}
