/* `barricade ops`: staff's actions, through the routes of a running server. */
#pragma once

#include <jansson.h>

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"

int action_stop_staking_run(const struct settings *settings, const struct arguments *arguments);
int action_start_staking_run(const struct settings *settings, const struct arguments *arguments);
int action_declare_run(const struct settings *settings, const struct arguments *arguments);
int action_clear_run(const struct settings *settings, const struct arguments *arguments);
int action_drain_run(const struct settings *settings, const struct arguments *arguments);
int action_void_run(const struct settings *settings, const struct arguments *arguments);
int action_approve_run(const struct settings *settings, const struct arguments *arguments);
int action_reject_run(const struct settings *settings, const struct arguments *arguments);
int action_suspend_run(const struct settings *settings, const struct arguments *arguments);
int action_reinstate_run(const struct settings *settings, const struct arguments *arguments);
int action_goodwill_run(const struct settings *settings, const struct arguments *arguments);
int action_list_run(const struct settings *settings, const struct arguments *arguments);

/* One line. */
void action_print_intervention(const json_t *intervention);
