/* `barricade ledger head`. */
#pragma once

#include "ops/config/settings.h"

/* Prints the chain's last entry as a signed document, and returns the exit code. */
int head_run(const struct settings *settings);
