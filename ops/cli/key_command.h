/* `barricade key generate` and `key public`. Each returns the exit code. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

int key_generate_run(const struct settings *settings, const struct arguments *arguments);
int key_public_run(const struct settings *settings);
