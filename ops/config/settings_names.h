/* Finding a setting by any spelling of its name. Case, and - against _, make no difference. */
#pragma once

#include "ops/config/settings_table.h"

struct settings_name {
    const struct setting *setting; /* NULL if there is none */
    bool names_file;               /* a secret's name and "-file": the value is a path */
};

struct settings_name settings_name_find(const char *text, size_t length, bool with_aliases);

struct settings_hint {
    char text[128];
};

/* What to tell someone who gave this unknown name. */
struct settings_hint settings_name_hint(const char *text, size_t length);
