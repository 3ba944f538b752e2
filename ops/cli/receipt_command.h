/* `barricade receipt verify`. It needs no database and no network. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

/* Returns 0 for a good receipt, 1 for a bad one, and 2 if it could not be checked. */
int receipt_verify_run(const struct settings *settings, const struct arguments *arguments);
