#include "lobby/seating/join_rules.h"

struct terms join_default_terms(const struct join_rules *rules)
{
    return (struct terms){
        .fee_bps = rules->fee_bps,
        .rules_version = RULES_VERSION,
        .timing = rules->timing,
    };
}

struct terms join_rematch_terms(const struct join_rules *rules, const struct terms *before)
{
    struct terms terms = join_default_terms(rules);
    terms.stake = before->stake;
    terms.mode = before->mode;
    terms.format = before->format;
    terms.clock = before->clock;
    return terms;
}

bool join_allows_stake(const struct join_rules *rules, const struct terms *terms)
{
    return terms->stake == 0 || rules->staked_formats & 1U << terms->format;
}

void join_open_rematch(struct roster *roster, const struct player *player,
                       const struct roster *before, uint64_t entropy)
{
    roster_make_private(roster, entropy);
    roster_reopen(roster, player, before);
}

enum refusal join_refusal(enum refusal of_roster, unsigned reasons)
{
    return of_roster == REFUSAL_NONE && reasons != 0 ? REFUSAL_NOT_ELIGIBLE : of_roster;
}
