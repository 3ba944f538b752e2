/* Shared by the two halves of reconcile.h: the one that gathers and the one that pairs. */
#pragma once

#include "ledger/reconcile/reconcile.h"

/* Lines are sorted so that those with alike references form a group. A link says that the
 * references of a group may mean an entry. */
struct heartbeat {
    uint32_t group; /* the index of its first line */
    uint32_t entry;
    /* The index of a line that spells the entry's reference exactly, or one of the two below. */
    uint32_t spelled;
};

#define LINK_RESPELLED UINT32_MAX
#define LINK_ROUNDED (UINT32_MAX - 1)

static inline struct statement_line *line_at(const struct reconciliation *r, size_t index)
{
    return (struct statement_line *)(void *)r->lines.d + index;
}

static inline struct book_entry *entry_at(const struct reconciliation *r, size_t index)
{
    return (struct book_entry *)(void *)r->entries.d + index;
}

static inline struct heartbeat *link_at(const struct reconciliation *r, size_t index)
{
    return (struct heartbeat *)(void *)r->links.d + index;
}
