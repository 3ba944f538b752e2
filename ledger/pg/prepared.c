#include "ledger/pg/prepared.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#define uthash_fatal(message) abort()
#include <uthash.h>

#include "engine/base/memory.h"

enum {
    NAME_SIZE = 24
};

struct pg_prepared {
    const char *sql;
    char name[NAME_SIZE];
    UT_hash_handle hh;
};

static struct pg_prepared *entry_of(struct pg_prepared *set, const char *sql)
{
    struct pg_prepared *entry = NULL;
    HASH_FIND_PTR(set, &sql, entry);
    return entry;
}

const char *pg_prepared_find(struct pg_prepared *set, const char *sql)
{
    struct pg_prepared *entry = entry_of(set, sql);
    return entry != NULL ? entry->name : NULL;
}

const char *pg_prepared_add(struct pg_prepared **set, const char *sql)
{
    struct pg_prepared *entry = memory_zeroed(1, sizeof *entry);
    entry->sql = sql;
    /* Only the newest entry is ever removed, so the count names no other. */
    snprintf(entry->name, sizeof entry->name, "s%u", HASH_COUNT(*set));
    HASH_ADD_PTR(*set, sql, entry);
    return entry->name;
}

void pg_prepared_remove(struct pg_prepared **set, const char *sql)
{
    struct pg_prepared *entry = entry_of(*set, sql);
    assert(entry != NULL && entry->hh.next == NULL);
    HASH_DEL(*set, entry);
    free(entry);
}

void pg_prepared_clear(struct pg_prepared **set)
{
    struct pg_prepared *entry = *set;
    HASH_CLEAR(hh, *set);
    while (entry != NULL) {
        struct pg_prepared *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
