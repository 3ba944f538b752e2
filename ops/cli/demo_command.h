/* `barricade demo`: two scripted players play a staked match against a running sandbox, through
 * the public API alone. */
#pragma once

#include "ops/config/settings.h"

/* Returns the exit code. */
int demo_run(const struct settings *settings);
