/* `barricade staff add|list|revoke`. Each returns the exit code. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

int staff_add_run(const struct settings *settings, const struct arguments *arguments);
int staff_list_run(const struct settings *settings, const struct arguments *arguments);
int staff_revoke_run(const struct settings *settings, const struct arguments *arguments);

/* Who runs this command, for the staff log. */
const char *staff_shell_user(void);
