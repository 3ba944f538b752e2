/* Finds PostgreSQL's server programs, which distributions keep off the PATH. */
#pragma once

#include <limits.h>
#include <stdbool.h>

enum {
    DEVDB_PROGRAMS_VERSION_MIN = 15
};

struct devdb_programs {
    char initdb[PATH_MAX];
    char postgres[PATH_MAX];
};

/*
 * Looks in Debian's folders (newest first), where pg_config points and on the PATH, for the major
 * `version`, or with 0 for any that is new enough.
 */
bool devdb_programs_find(struct devdb_programs *programs, int version);
