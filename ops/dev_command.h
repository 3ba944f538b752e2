/* `barricade dev`: a sandbox on a private PostgreSQL in settings->dir. */
#pragma once

#include "ops/log.h"
#include "ops/settings.h"

/* Starts and migrates the database, serves, and stops it again. Returns the exit code. */
int dev_run(const struct settings *settings, struct log *log);

/* Runs another command against that database, whether `dev` is running or not. */
int dev_lend_database(const struct settings *settings, int (*run)(const struct settings *));
