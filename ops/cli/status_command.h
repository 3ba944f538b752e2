/* `barricade status`: the ops page's overview, in a terminal. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

/* Asks the server if there is a staff token, and otherwise the database. */
int status_run(const struct settings *settings, const struct arguments *arguments);
