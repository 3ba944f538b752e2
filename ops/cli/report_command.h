/* `barricade report`, `barricade ledger export` and `barricade ledger close`. Each returns an exit
 * code: 2 for a mistake in its arguments, and 1 if it failed, when any output is incomplete. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

int report_run(const struct settings *settings, const struct arguments *arguments);
int export_run(const struct settings *settings, const struct arguments *arguments);
int close_run(const struct settings *settings, const struct arguments *arguments);
