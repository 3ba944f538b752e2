/* The one parser of command lines. A flag is `--name=value`, `--name value` or `--name` alone, and
 * any other word is an operand. A value that begins with two dashes needs the equals sign.
 *
 * This is not getopt_long, which would take `--turn` for `--turn-ms`, `--sandbox` in
 * `--dir --sandbox` for a folder, and no second word for a switch, as in `--rate-limits off`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EXIT_USAGE = 2,
    ARGUMENT_OPTIONS_MAX = 32,
};

struct argument {
    const char *word;
    bool is_flag;
    size_t length;     /* of `word`, before any equals sign */
    const char *value; /* a flag's, or NULL */
};

/* Reads one argument and moves `*words`, which ends with NULL, past it. False at the end. */
bool argument_next(const char *const **words, struct argument *argument);

/* `name` has no dashes. */
bool argument_is(const struct argument *argument, const char *name);

/* What a command takes besides the settings: at most one operand, and a few options of its own. */
struct argument_spec {
    const char *operand;                       /* its name in messages, or NULL for none */
    const char *options[ARGUMENT_OPTIONS_MAX]; /* without their dashes; each takes a value */
};

struct arguments {
    const struct argument_spec *spec;
    const char *operand;
    const char *values[ARGUMENT_OPTIONS_MAX];
};

/* Takes the command's own words out of `words`, leaving the settings' flags. On false it has said
 * what is wrong. */
bool arguments_take(struct arguments *arguments, const struct argument_spec *spec,
                    const char **words);

/* NULL if it was not given. */
const char *arguments_option(const struct arguments *arguments, const char *name);

bool arguments_contain(const char *const *words, const char *word);
bool arguments_ask_for_help(const char *const *words);

/* Whether `text` is a number from `min` to `max`. The second allows no sign or leading blank. */
bool argument_number(const char *text, int64_t min, int64_t max, int64_t *number);
bool argument_digits(const char *text, int64_t min, int64_t max, int64_t *number);
