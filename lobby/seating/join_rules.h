/* The terms on which this node opens games, and who is let into one. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/seating/eligibility.h"
#include "lobby/seating/roster.h"

/* The operator's settings. */
struct join_rules {
    const struct policy *policy;
    unsigned staked_formats; /* a bit per enum format */
    int32_t fee_bps;
    struct timing timing;
};

/* A free classic duel. */
struct terms join_default_terms(const struct join_rules *rules);

/* The same game as `before`, under today's fee and timings, which its ready check shows. */
struct terms join_rematch_terms(const struct join_rules *rules, const struct terms *before);

/* False for a stake in a format that is played only for free. */
bool join_allows_stake(const struct join_rules *rules, const struct terms *terms);

/* Makes an empty lobby the private rematch of `before`, with `player` in it. */
void join_open_rematch(struct roster *roster, const struct player *player,
                       const struct roster *before, uint64_t entropy);

/* What a player hears, given the roster's refusal and the reasons of eligibility_check. The
 * roster's comes first. */
enum refusal join_refusal(enum refusal of_roster, unsigned reasons);
