/* `barricade ledger audit`. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

enum audit_exit {
    AUDIT_EXIT_SOUND,
    AUDIT_EXIT_FINDINGS,
    AUDIT_EXIT_COULD_NOT_RUN,
};

/* Audits settings->database_url. Prints each finding and a summary, and returns the exit code. */
int audit_run(const struct settings *settings, const struct arguments *arguments);
