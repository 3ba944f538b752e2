/* The one table of settings, from which parsing, errors and --help all follow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    SETTINGS_MAX = 96
};

enum setting_kind {
    SETTING_NUMBER, /* int64_t */
    SETTING_SWITCH, /* bool */
    SETTING_LEVEL,  /* enum log_level; the others are const char * */
    SETTING_PATH,
    SETTING_ADDRESS,
    SETTING_URL,
    SETTING_DATABASE,
    SETTING_CURRENCY,
    SETTING_FORMATS,
    SETTING_TEXT, /* with its own check */
};

struct setting {
    const char *name; /* the flag, without its dashes */
    size_t offset;    /* in struct settings */
    enum setting_kind kind;
    bool secret;          /* never repeated in an error; NAME-file reads it from a file */
    const char *fallback; /* the default, as a user would write it, or NULL */
    const char *help;
    int64_t min;
    int64_t max;
    const char *alias; /* a second flag, or NULL */
    bool (*check)(const char *text);
    const char *allowed; /* what `check` accepts; completes "must be ..." */
};

/* Ends with a NULL name. */
extern const struct setting settings_table[];

/* Prints every setting, for --help. */
void settings_table_print(FILE *out);
