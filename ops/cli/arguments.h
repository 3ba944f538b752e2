/* What a command takes besides the settings: at most one operand, and a few options of its own. */
#pragma once

#include <stdbool.h>

enum {
    EXIT_USAGE = 2,
    ARGUMENT_OPTIONS_MAX = 16,
};

struct argument_spec {
    const char *operand;                       /* its name in messages, or NULL for none */
    const char *options[ARGUMENT_OPTIONS_MAX]; /* without their dashes; each takes a value */
};

struct arguments {
    const struct argument_spec *spec;
    const char *operand;
    const char *values[ARGUMENT_OPTIONS_MAX];
};

/* Takes the command's own words out of `words`, which ends with NULL, leaving the settings' flags.
 * On false it has said what is wrong. */
bool arguments_take(struct arguments *arguments, const struct argument_spec *spec, char **words);

/* NULL if it was not given. */
const char *arguments_option(const struct arguments *arguments, const char *name);
