#include "ledger/books/chart.h"

#include <stdio.h>
#include <string.h>

#include "ledger/money/amount.h"

/* A name that ends with an underscore is followed by an id. */
static const struct {
    const char *kind;
    const char *name;
} CHART[] = {
    {"cash", "assets:cash"},
    {"owed", "assets:owed:p_"},
    {"wallet", "liabilities:wallets:p_"},
    {"escrow", "liabilities:escrow:m_"},
    {"suspense", "liabilities:suspense"},
    {"withdrawals", "liabilities:withdrawals"},
    {"play_money", "equity:play_money"},
    {"fees", "revenue:fees"},
    {"house", "expenses:house"},
};

static bool selects(const char *name, const char *charted, int64_t *id)
{
    size_t length = strlen(charted);
    if (charted[length - 1] == '_' && strncmp(name, charted, length) == 0) {
        return amount_parse(name + length, id) && *id > 0;
    }
    length = strlen(name);
    return strncmp(name, charted, length) == 0 &&
           (charted[length] == '\0' || charted[length] == ':');
}

bool chart_select(const char *name, struct chart_selection *selection)
{
    *selection = (struct chart_selection){0};
    size_t used = 0;
    for (size_t i = 0; i < sizeof CHART / sizeof *CHART; i++) {
        if (selects(name, CHART[i].name, &selection->id)) {
            used += (size_t)snprintf(selection->kinds + used, sizeof selection->kinds - used,
                                     "%c%s", used == 0 ? '{' : ',', CHART[i].kind);
        }
    }
    selection->kinds[used] = '}';
    return used > 0;
}
