/* `barricade migrate`. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

/* Brings settings->database_url up to this program's schema. Returns the exit code. */
int migrate_command_run(const struct settings *settings, const struct arguments *arguments);
