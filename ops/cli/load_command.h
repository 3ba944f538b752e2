/* `barricade load`: puts the sandbox at --url, or else at --listen, under load. */
#pragma once

#include "ops/cli/arguments.h"
#include "ops/config/settings.h"
#include "ops/loadgen/options.h"

#define LOAD_USAGE                                                                           \
    "[OPTIONS]\n"                                                                            \
    "  --matches N         staked matches, each with two sockets (100)\n"                    \
    "  --rate N            moves offered each second, over all matches (100)\n"              \
    "  --warm-up SECONDS   of play before the window (2)\n"                                  \
    "  --seconds SECONDS   the window that is measured (10)\n"                               \
    "  --expire N          matches that move once in the window, then run out of time (0)\n" \
    "  --format text|json\n"                                                                 \
    "and any "

int load_command_run(const struct settings *settings, const struct arguments *arguments);
