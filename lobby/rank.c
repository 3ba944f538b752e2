#include "lobby/rank.h"

#include <stddef.h>

const char *rank_name(int rating)
{
    static const struct {
        int from;
        const char *name;
    } RANKS[] = {
        {2500, "grandmaster"}, {2200, "master"}, {2000, "diamond"}, {1800, "emerald"},
        {1600, "sapphire"},    {1400, "gold"},   {1200, "silver"},  {1000, "bronze"},
    };
    for (size_t i = 0; i < sizeof RANKS / sizeof RANKS[0]; i++) {
        if (rating >= RANKS[i].from) {
            return RANKS[i].name;
        }
    }
    return "iron";
}
