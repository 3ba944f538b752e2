#include "lobby/match/terms.h"

#include <assert.h>

#include "engine/base/names.h"

static_assert((int)SEATS_MAX == (int)POT_SEATS_MAX, "a pot has a stake from each seat");

static const char *const CLOCK_NAMES[] = {[CLOCK_KIND_TURN] = "turn",
                                          [CLOCK_KIND_3M] = "3m",
                                          [CLOCK_KIND_5M] = "5m",
                                          [CLOCK_KIND_10M] = "10m"};

int terms_seats(const struct terms *terms)
{
    return format_seats(terms->format);
}

struct pot terms_pot(const struct terms *terms)
{
    return (struct pot){terms->stake, terms_seats(terms), terms->fee_bps};
}

struct quote terms_quote(const struct terms *terms)
{
    int winners = format_winners(terms->format);
    struct settlement won = settlement_win(terms_pot(terms), (1U << winners) - 1);
    return (struct quote){won.pot, won.fee, won.payouts[winners - 1]};
}

int32_t terms_bank_ms(const struct terms *terms)
{
    static const int32_t MINUTES[] = {
        [CLOCK_KIND_TURN] = 0, [CLOCK_KIND_3M] = 3, [CLOCK_KIND_5M] = 5, [CLOCK_KIND_10M] = 10};
    return MINUTES[terms->clock] * 60 * 1000;
}

int32_t terms_turn_ms(const struct terms *terms, int32_t bank_ms)
{
    bool limited =
        terms->clock == CLOCK_KIND_TURN || (terms->stake > 0 && bank_ms > terms->timing.turn_ms);
    return limited ? terms->timing.turn_ms : bank_ms;
}

const char *clock_kind_name(enum clock_kind clock)
{
    return CLOCK_NAMES[clock];
}

bool clock_kind_parse(const char *name, enum clock_kind *clock)
{
    int found = NAMES_FIND(CLOCK_NAMES, name);
    if (found >= 0) {
        *clock = (enum clock_kind)found;
    }
    return found >= 0;
}
