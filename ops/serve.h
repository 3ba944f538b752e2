/* `barricade serve`: runs a node until SIGINT or SIGTERM, then hands its matches over. */
#pragma once

#include "ops/log.h"
#include "ops/settings.h"

/* Returns the exit code. */
int serve_run(const struct settings *settings, struct log *log);
