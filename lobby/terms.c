#include "lobby/terms.h"

#include <assert.h>

#include "lobby/names.h"

static_assert((int)SEATS_MAX == (int)POT_SEATS_MAX, "a pot has a stake from each seat");

static const char *const CLOCK_NAMES[] = {[CLOCK_KIND_TURN] = "turn"};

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
