/* Reads the names of accounts, which the SQL function account_name writes. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CHART_KINDS_SIZE = 64
};

struct chart_selection {
    char kinds[CHART_KINDS_SIZE]; /* an SQL array of account_kind */
    int64_t id;                   /* of one player or pot, or 0 for all */
};

/* Takes an account's name, or whole parts from its start, such as "liabilities:wallets". */
bool chart_select(const char *name, struct chart_selection *selection);
