/* The syntax of a config file: `name = value` lines, as editors on any system save them. */
#pragma once

#include <stdbool.h>

enum {
    SETTINGS_FILE_BYTES_MAX = 64 * 1024
};

struct settings_file {
    char text[SETTINGS_FILE_BYTES_MAX + 1];
    char *rest;
    int line;            /* of the last entry or problem, from 1 */
    const char *problem; /* why a call returned false; NULL at the end of the file */
};

bool settings_file_read(struct settings_file *file, const char *path);

/* Gives the next entry, which points into `file`. */
bool settings_file_next(struct settings_file *file, const char **name, const char **value);

/* For a secret's file: gives its one line, without the blanks around it. A `list` may have several
 * lines, which are joined by commas. */
bool settings_file_only_value(struct settings_file *file, bool list, const char **value);
