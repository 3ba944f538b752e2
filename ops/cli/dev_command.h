/* `barricade dev`: a sandbox on a private PostgreSQL in settings->dir. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "ops/config/settings.h"
#include "ops/devdb/devdb.h"
#include "ops/log/log.h"

/* Starts and migrates the database, serves, and stops it again. Returns the exit code. */
int dev_run(const struct settings *settings, struct log *log);

/* Where its signing key belongs. Returns whether it is there. */
bool dev_key_path(const struct settings *settings, char path[PATH_MAX]);

struct dev_loan {
    struct settings settings; /* the caller's, with the database's URL and the folder's key */
    char key_path[PATH_MAX];
    struct devdb *cluster;
    struct devdb_url url;
};

/* Reaches that database for another command, whether `dev` is running or not. On false it has said
 * why it cannot. */
bool dev_lend_database(struct dev_loan *loan, const struct settings *settings);
void dev_return_database(struct dev_loan *loan);
