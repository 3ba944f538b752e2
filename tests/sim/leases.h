/* Who runs what, in the tables: migrations/functions/leases.sql. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "tests/sim/tables.h"

/* The caller frees `held`. */
struct holdings {
    struct owned_match *held;
    size_t count;
};

/* The caller frees its interventions. */
struct lease_reply leases_renew(struct tables *tables, const struct lease_request *request);

/* Returns whether any other node is alive. */
bool leases_retire(struct tables *tables, int64_t node, bool planned);

struct holdings leases_adopt(struct tables *tables, int64_t node, struct overdue_node overdue);
struct holdings leases_survey(const struct tables *tables, int64_t node);
