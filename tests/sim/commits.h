/* What an owner writes to the tables: migrations/functions/commits.sql, one write at a time. */
#pragma once

#include <stdbool.h>

#include "tests/sim/tables.h"

struct commit {
    enum verdict verdict;
    bool is_new; /* false for a repeat, and for all that did not commit */
};

/* An append reads the epoch without a lock, so it may commit on the strength of an older one. */
struct commit commits_append(struct tables *tables, const struct write *write, int32_t epoch_read);

struct commit commits_transact(struct tables *tables, const struct write *write);
