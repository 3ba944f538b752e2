/* The one table of settings, from which parsing, errors and --help all follow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "ops/config/settings.h"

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
    bool list;            /* a secret whose file may hold one item a line */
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

/* Finding a setting by any spelling of its name. Case, and - against _, make no difference. */

struct settings_name {
    const struct setting *setting; /* NULL if there is none */
    bool names_file;               /* a secret's name and "-file": the value is a path */
};

struct settings_name settings_name_find(const char *text, size_t length, bool with_aliases);

struct settings_suggestion {
    char text[128];
};

/* What to tell someone who gave this unknown name. */
struct settings_suggestion settings_name_suggest(const char *text, size_t length);

/* What each kind of setting accepts. */

struct settings_allowed {
    char text[160];
};

/* Stores `text` in the setting's field, if it is allowed. The field may tidy and borrow it. */
bool settings_value_parse(const struct setting *setting, char *text, struct settings *settings);

/* Completes "must be ...". */
struct settings_allowed settings_value_allowed(const struct setting *setting);

/* Whether an error may repeat these bytes: they are short, printable and cannot hold a login. */
bool settings_value_quotable(const char *text, size_t length);
